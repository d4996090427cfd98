/** A consumer's life: join, serve an assignment, and join again, until it is stopped. */
import { withinTimeout } from '../../net/retry.ts';
import { connect } from '../connection.ts';
import { consumerMetrics } from '../metrics.ts';
import type { ConsumerOptions } from '../options.ts';
import type { OutgoingRecord } from '../producer/addressing.ts';
import { wrapped } from './attempt.ts';
import { ConcurrencyLimit } from './concurrency-limit.ts';
import { HeartbeatThread } from './heartbeat-thread/thread.ts';
import type { Member } from './member.ts';
import { Membership } from './membership.ts';
import type { OutletMaker } from './outlet.ts';
import { plainOutlet } from './plain-outlet.ts';
import type { Handler } from './record.ts';
import { selectionOf } from './selection.ts';
import { consumerSettings, type Settings } from './settings.ts';
import { Tenure, whenAborted } from './tenure.ts';
import { transactionalOutlet } from './transactional-outlet.ts';

const SIGNALS = ['SIGTERM', 'SIGINT'] as const;
const LEAVE_WITHIN_MS = 1500;

async function takePart(member: Member, stopped: AbortSignal): Promise<void> {
  const { settings, membership } = member;
  let handlers: Promise<unknown> = Promise.resolve();
  let tenure: Tenure | undefined;
  const stop = whenAborted(stopped).then(() => tenure?.close('it was told to stop', settings.drainTimeoutMs));
  try {
    while (!stopped.aborted) {
      const seat = await Promise.race([membership.join(stopped), stop]);
      if (!seat) break;
      tenure = new Tenure(member, seat);
      const served = tenure;
      await served.serve(seat, handlers).finally(() => (handlers = handlers.then(() => served.idle())));
    }
  } catch (error) {
    if (error !== stopped.reason) throw error;
  } finally {
    // While a handler runs on, its partitions are left to the session's end, by when the process should have gone.
    const idle = await withinTimeout(
      100,
      handlers.then(() => true),
    );
    if (idle && membership.identity.memberId)
      await withinTimeout(LEAVE_WITHIN_MS, membership.leave()).catch(() => undefined);
  }
}

async function run(handler: Handler, settings: Settings, makeOutlet: OutletMaker): Promise<void> {
  if (typeof handler !== 'function') throw new TypeError('the handler comes first, and the options second');
  const metrics = settings.metrics ? await consumerMetrics(settings.metrics, settings.groupId) : undefined;
  const group = connect(settings, settings.pod);
  const member: Member = {
    settings,
    makeOutlet,
    metrics,
    handler: settings.aroundHandler ? wrapped(handler, settings.aroundHandler, settings.log) : handler,
    fetching: connect(settings, settings.pod),
    membership: new Membership(group, settings),
    select: selectionOf(settings),
    concurrency: new ConcurrencyLimit(settings.concurrency),
    heartbeatThread: new HeartbeatThread(settings),
  };
  const signalled = new AbortController();
  const stop = () => signalled.abort();
  if (settings.handleSignals) for (const signal of SIGNALS) process.once(signal, stop);
  try {
    await takePart(member, AbortSignal.any([signalled.signal, ...(settings.signal ? [settings.signal] : [])]));
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
    for (const { cluster } of [group, member.fetching]) cluster.close();
    member.concurrency.stop();
    member.heartbeatThread.stop();
    settings.health?.noteStopped();
  }
}

/**
 * Calls the handler for each record, at least once and in the order of its key. Resolves once SIGTERM, SIGINT or
 * `options.signal` has stopped it and it has drained. Rejects on a fault that no retry can cure, such as a refused login.
 */
export async function consume(handler: Handler, options: ConsumerOptions = {}): Promise<void> {
  const settings = consumerSettings(options);
  await run(handler, settings, plainOutlet(settings));
}

/** Like `consume`, but the records that the handler returns are written with its offset in a transaction, so exactly once. */
export async function transform(
  handler: Handler<OutgoingRecord | OutgoingRecord[] | undefined>,
  options: ConsumerOptions = {},
): Promise<void> {
  const settings = { ...consumerSettings(options), readCommitted: true, commitGapMs: 25 };
  await run(handler, settings, transactionalOutlet(settings));
}
