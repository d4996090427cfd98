/** The parts of a consumer that last from one assignment to the next. */
import type { ClientConnection } from '../connection.ts';
import type { ConsumerMetrics } from '../metrics.ts';
import type { CommitterFactory } from './committer.ts';
import type { HeartbeatThread } from './heartbeat-thread/thread.ts';
import type { Membership } from './membership.ts';
import type { Handler } from './record.ts';
import type { ConcurrencySource, RemoteHandler } from './remote-handler.ts';
import type { RecordSelector } from './selection.ts';
import type { ConsumerSettings } from './settings.ts';

export interface ConsumerContext {
  settings: ConsumerSettings;
  handler: Handler;
  membership: Membership;
  fetchConnection: ClientConnection;
  createCommitter: CommitterFactory;
  select: RecordSelector;
  concurrency: ConcurrencySource;
  remote: RemoteHandler | undefined;
  /** A remote handler does not block the event loop, so it needs no such thread. */
  heartbeatThread: HeartbeatThread | undefined;
  metrics: ConsumerMetrics | undefined;
}
