import type { Condition, Status } from '../api/status.ts';
import { normal, warning, type Note } from './action.ts';

/** Waits that are part of any rollout, and so no cause for a warning. */
const ROUTINE = new Set(['CreatingTopic', 'Starting', 'RollingOut', 'HandingOver']);

const find = (status: Status, type: Condition['type']) => status.conditions?.find((it) => it.type === type);

/** The events for a change of status. */
export function news(before: Status, after: Status): Note[] {
  const changed = (type: Condition['type']) => {
    const [was, is] = [find(before, type), find(after, type)];
    return is?.status === was?.status && is?.message === was?.message ? undefined : is;
  };
  const [ready, ordered] = [changed('Ready'), changed('Ordered')];
  const notes: Note[] = [];
  if (ready?.status === 'True') notes.push(normal(ready.reason, ready.message));
  if (ready?.status === 'False' && !ROUTINE.has(ready.reason)) notes.push(warning(ready.reason, ready.message));
  if (ordered?.status === 'False') notes.push(warning('OrderBroken', ordered.message));
  return notes;
}
