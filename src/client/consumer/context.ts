/** The parts of a consumer that last from one assignment to the next. */
import type { ClientConnection } from '../connection.ts';
import type { ConsumerMetrics } from '../metrics.ts';
import type { CommitterFactory } from './committer.ts';
import type { ConcurrencyLimit } from './concurrency-limit.ts';
import type { HeartbeatThread } from './heartbeat-thread/thread.ts';
import type { Membership } from './membership.ts';
import type { Handler } from './record.ts';
import type { RecordSelector } from './selection.ts';
import type { ConsumerSettings } from './settings.ts';

export interface ConsumerContext {
  settings: ConsumerSettings;
  handler: Handler;
  membership: Membership;
  fetchConnection: ClientConnection;
  createCommitter: CommitterFactory;
  select: RecordSelector;
  concurrency: ConcurrencyLimit;
  heartbeatThread: HeartbeatThread;
  metrics: ConsumerMetrics | undefined;
}
