import type { Connection } from '../connection.ts';
import type { Metrics } from '../metrics.ts';
import type { ConcurrencyLimit } from './concurrency-limit.ts';
import type { HeartbeatThread } from './heartbeat-thread/thread.ts';
import type { Membership } from './membership.ts';
import type { OutletMaker } from './outlet.ts';
import type { Handler } from './record.ts';
import type { Selection } from './selection.ts';
import type { Settings } from './settings.ts';

/** What lasts from one assignment to the next. */
export interface Member {
  settings: Settings;
  handler: Handler;
  membership: Membership;
  fetching: Connection;
  makeOutlet: OutletMaker;
  select: Selection;
  concurrency: ConcurrencyLimit;
  heartbeatThread: HeartbeatThread;
  metrics: Metrics | undefined;
}
