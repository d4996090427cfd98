import type { Advice } from './advice.ts';
import type { Totals } from './history.ts';

export interface Goal {
  min: number;
  max: number;
  targetSeconds: number;
}

/** Rates are taken over two default commit intervals, so that one commit more or less does not decide. */
const RATE_SPAN_MS = 10_000;
const CALM_SPAN_MS = 20_000;

/** Half as long again as the longest commit interval in common use. */
const COMMIT_WITHIN_MS = 90_000;

const NOT_COMMITTING = {
  reason: 'NotCommitting',
  message:
    'records wait, but the group commits nothing: check that the application commits, and is not stuck on a record',
};

const lagOf = ({ produced, consumed }: Totals) => produced - consumed;

/** The samples of the last `span`, if the size and the ready pods have been as they are now for that long. */
function steadySpan(samples: readonly Totals[], last: Totals, span: number): Totals[] | undefined {
  const from = samples.findLastIndex(({ at }) => at <= last.at - span);
  const recent = from < 0 ? undefined : samples.slice(from);
  return recent?.every(({ replicas, ready }) => replicas === last.replicas && ready === last.ready)
    ? recent
    : undefined;
}

function wish(samples: readonly Totals[], last: Totals, { targetSeconds }: Goal): { replicas: number; why: string } {
  const lag = lagOf(last);
  if (last.replicas === 0) return { replicas: lag > 0 ? 1 : 0, why: `${lag} records wait` };
  const [first] = steadySpan(samples, last, RATE_SPAN_MS) ?? [];
  if (first && last.waitSeconds * 1000 >= RATE_SPAN_MS && last.consumed > first.consumed) {
    const seconds = (last.at - first.at) / 1000;
    const perPod = (last.consumed - first.consumed) / seconds / Math.max(1, last.ready);
    const arriving = Math.max(0, last.produced - first.produced) / seconds;
    const needed = Math.ceil((arriving + lag / Math.max(targetSeconds - last.waitSeconds, targetSeconds / 2)) / perPod);
    const why = `${lag} records wait, and a pod reads ${perPod.toFixed(1)} a second`;
    return { replicas: Math.max(needed, last.replicas), why };
  }
  const calm = steadySpan(samples, last, CALM_SPAN_MS);
  if (calm?.every((sample) => lagOf(sample) === 0 && sample.produced === last.produced)) {
    return { replicas: 0, why: 'nothing waits, and nothing arrives' };
  }
  const spare = calm?.every(({ waitSeconds }) => waitSeconds < targetSeconds / 4);
  return spare
    ? { replicas: Math.max(1, last.replicas - 1), why: 'records wait far less than targetLag' }
    : { replicas: last.replicas, why: 'its lag calls for no change' };
}

export function decide(samples: readonly Totals[], goal: Goal): Advice | undefined {
  const last = samples.at(-1);
  if (!last) return undefined;
  const { replicas: wished, why } = wish(samples, last, goal);
  const replicas = Math.max(goal.min, Math.min(goal.max, wished));
  const still = samples.findLast(({ consumed }) => consumed !== last.consumed)?.at ?? -Infinity;
  const state =
    last.waitSeconds * 1000 > COMMIT_WITHIN_MS && last.at - still > COMMIT_WITHIN_MS
      ? NOT_COMMITTING
      : last.waitSeconds > goal.targetSeconds
        ? { reason: 'Behind', message: 'records wait longer than targetLag' }
        : replicas === 0
          ? { reason: 'Asleep', message: 'nothing waits; the next record starts a pod' }
          : { reason: 'KeepingUp', message: 'records wait less than targetLag' };
  return { replicas, why, state, lag: lagOf(last), lagSeconds: last.waitSeconds };
}
