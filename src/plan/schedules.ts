/**
 * Evaluates the windows of `scaling.schedules`. A window is open if its start expression has fired more recently than
 * its end expression, by the wall clock of its time zone.
 */
import { Cron } from 'croner';
import type { Schedule } from '../api/schedule.ts';
import type { EventTypeSpec } from '../api/spec.ts';
import { stalled, type Finding } from '../model/finding.ts';

/** The state of a schedule, valid from `from` until `until`. Both are in milliseconds since 1970. */
interface ScheduleState {
  from: number;
  until: number;
  isOpen: boolean;
  /** Which field of the schedule is invalid, and why. An invalid schedule is never open. */
  error?: string;
}

export interface ScheduledMinimum {
  /** The highest `minReplicas` of the open windows, or 0 if none is open. */
  minReplicas: number;
  /** When a window next opens or closes. */
  changesAt: number;
  finding: Finding | undefined;
}

/** States are cached, because cron arithmetic in a time zone is slow and the scaler asks every second. */
const cachedStates = new WeakMap<Schedule, ScheduleState>();

const MINUTE_MS = 60_000;
/** A time zone changes its offset only on a quarter of an hour. */
const QUARTER_HOUR_MS = 15 * MINUTE_MS;

/** By how many milliseconds the zone's wall clock is ahead of UTC, or `undefined` if there is no such zone. */
function utcOffsetAt(time: number, timeZone: string): number | undefined {
  try {
    const text = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }).format(time);
    const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(text) ?? [];
    const offset = MINUTE_MS * (60 * Number(hours) + Number(minutes));
    return sign === '+' ? offset : -offset;
  } catch {
    return undefined;
  }
}

/**
 * The last and the next time that a cron expression fires. The wall time is treated as UTC, where no hour is skipped or
 * repeated. Returns `undefined` if the expression is invalid, or names a day that never comes.
 */
function occurrencesAround(expression: string, wallTime: number): { last: number; next: number } | undefined {
  try {
    // KEDA reads `5/10` as every tenth from the fifth, which croner calls sloppy.
    const cron = new Cron(expression, { utcOffset: 0, mode: '5-part', sloppyRanges: true });
    const next = cron.nextRun(new Date(wallTime));
    const [last] = next ? cron.previousRuns(1, next) : [];
    return next && last ? { last: last.getTime(), next: next.getTime() } : undefined;
  } catch {
    return undefined;
  }
}

function computeState({ start, end, timeZone }: Schedule, now: number): ScheduleState {
  const invalid = (error: string) => ({ from: -Infinity, until: Infinity, isOpen: false, error });
  const offset = utcOffsetAt(now, timeZone);
  if (offset === undefined) return invalid('timeZone is unknown: write an IANA name, such as Europe/Berlin');
  const opens = occurrencesAround(start, now + offset);
  const closes = occurrencesAround(end, now + offset);
  if (!opens || !closes) {
    const cure = 'write minute, hour, day of month, month and day of week, such as "30 8 * * 1-5"';
    return invalid(`${opens ? 'end' : 'start'} is no cron expression for a time that comes: ${cure}`);
  }
  const next = Math.min(opens.next, closes.next) - offset;
  // If the clocks change before the next occurrence, the state is computed again at each quarter of an hour until they
  // have.
  const nextQuarterHour = now - (now % QUARTER_HOUR_MS) + QUARTER_HOUR_MS;
  const until = utcOffsetAt(next, timeZone) === offset ? next : Math.min(next, nextQuarterHour);
  return { from: now, until, isOpen: opens.last > closes.last };
}

function stateAt(schedule: Schedule, now: number): ScheduleState {
  const cached = cachedStates.get(schedule);
  const state = cached && cached.from <= now && now < cached.until ? cached : computeState(schedule, now);
  cachedStates.set(schedule, state);
  return state;
}

export const scheduleErrorOf = (schedule: Schedule, now: number) => stateAt(schedule, now).error;

export function scheduledAt({ scaling }: EventTypeSpec, now: number): ScheduledMinimum {
  const windows = (scaling?.schedules ?? []).map((schedule) => ({ ...schedule, ...stateAt(schedule, now) }));
  const invalidIndex = windows.findIndex(({ error }) => error);
  const error = windows[invalidIndex]?.error;
  return {
    minReplicas: Math.max(0, ...windows.map(({ isOpen, minReplicas }) => (isOpen ? minReplicas : 0))),
    changesAt: Math.min(...windows.map(({ until }) => until)),
    finding: error ? stalled('InvalidSpec', `scaling.schedules[${invalidIndex}].${error}`) : undefined,
  };
}
