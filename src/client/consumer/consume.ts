/** A consumer's life: join, serve an assignment, and join again, until it is stopped. */
import { within } from '../../brokers/patience.ts';
import { connect } from '../connection.ts';
import type { ConsumerOptions } from '../options.ts';
import type { OutgoingRecord } from '../producer/addressing.ts';
import { Membership } from './membership.ts';
import { type OutletMaker } from './outlet.ts';
import { plainOutlet } from './plain-outlet.ts';
import { transactionalOutlet } from './transactional-outlet.ts';
import type { Handler } from './record.ts';
import { consumerSettings, type Settings } from './settings.ts';
import { Tenure, whenAborted, type Member } from './tenure.ts';

const SIGNALS = ['SIGTERM', 'SIGINT'] as const;
const LEAVE_WITHIN_MS = 1500;
const MOST_TYPES_LOGGED = 20;

/** A name that differs by mistake would skip every record, so each one that is skipped is logged once. */
function filterOf({ eventType: own, log }: Settings): Member['wants'] {
  const logged = new Set<string>();
  return (eventType) => {
    if (own === undefined || eventType === undefined || eventType === own) return true;
    if (logged.size < MOST_TYPES_LOGGED && !logged.has(eventType))
      log.info(
        `skipping the records of event type ${JSON.stringify(eventType.slice(0, 100))}, since this consumer's is "${own}"`,
      );
    if (logged.size < MOST_TYPES_LOGGED) logged.add(eventType);
    return false;
  };
}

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
    const idle = await within(
      100,
      handlers.then(() => true),
    );
    if (idle && membership.identity.memberId) await within(LEAVE_WITHIN_MS, membership.leave()).catch(() => undefined);
  }
}

async function run(handler: Handler, settings: Settings, makeOutlet: OutletMaker): Promise<void> {
  if (typeof handler !== 'function') throw new TypeError('the handler comes first, and the options second');
  const [group, fetching] = [connect(settings, settings.pod), connect(settings, settings.pod)];
  const signalled = new AbortController();
  const stop = () => signalled.abort();
  if (settings.handleSignals) for (const signal of SIGNALS) process.once(signal, stop);
  try {
    const member = {
      settings,
      handler,
      fetching,
      makeOutlet,
      membership: new Membership(group, settings),
      wants: filterOf(settings),
    };
    await takePart(member, AbortSignal.any([signalled.signal, ...(settings.signal ? [settings.signal] : [])]));
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
    for (const { cluster } of [group, fetching]) cluster.close();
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
