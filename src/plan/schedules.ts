/** The windows of `scaling.schedules`. One is open if it has started since it last ended, by the wall clock of its time zone. */
import { Cron } from 'croner';
import type { Schedule } from '../api/schedule.ts';
import type { EventTypeSpec } from '../api/spec.ts';
import { stalled, type Finding } from '../model/finding.ts';

/** How a schedule stands from one moment until another, in milliseconds since 1970. */
interface Standing {
  from: number;
  until: number;
  isOpen: boolean;
  /** The key that is wrong, and why. Such a schedule is never open. */
  fault?: string;
}

export interface Scheduled {
  /** The most that an open window asks for, or 0. */
  minReplicas: number;
  /** When a window next opens or closes. */
  changesAt: number;
  finding: Finding | undefined;
}

/** Cron arithmetic in a time zone is slow, and the scaler asks every second. */
const standings = new WeakMap<Schedule, Standing>();

/** Clocks change on a quarter of an hour. */
const QUARTER_MS = 15 * 60_000;

/** By how many milliseconds the zone's wall clock is ahead of UTC. `undefined` if there is no such zone. */
function offsetAt(time: number, timeZone: string): number | undefined {
  try {
    const text = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }).format(time);
    const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(text) ?? [];
    return (sign === '+' ? 60_000 : -60_000) * (60 * Number(hours) + Number(minutes));
  } catch {
    return undefined;
  }
}

/**
 * The occurrences around a reading of the wall clock. That is taken for UTC, where no hour is skipped or repeated.
 * `undefined` if the expression is wrong, or names a day that never comes.
 */
function around(expression: string, wallTime: number): { last: number; next: number } | undefined {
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

function standingAt({ start, end, timeZone }: Schedule, now: number): Standing {
  const wrong = (fault: string) => ({ from: -Infinity, until: Infinity, isOpen: false, fault });
  const offset = offsetAt(now, timeZone);
  if (offset === undefined) return wrong('timeZone is unknown: write an IANA name, such as Europe/Berlin');
  const opens = around(start, now + offset);
  const closes = around(end, now + offset);
  if (!opens || !closes) {
    const cure = 'write minute, hour, day of month, month and day of week, such as "30 8 * * 1-5"';
    return wrong(`${opens ? 'end' : 'start'} is no cron expression for a time that comes: ${cure}`);
  }
  const next = Math.min(opens.next, closes.next) - offset;
  const until = offsetAt(next, timeZone) === offset ? next : Math.min(next, now - (now % QUARTER_MS) + QUARTER_MS);
  return { from: now, until, isOpen: opens.last > closes.last };
}

function standingOf(schedule: Schedule, now: number): Standing {
  const known = standings.get(schedule);
  const standing = known && known.from <= now && now < known.until ? known : standingAt(schedule, now);
  standings.set(schedule, standing);
  return standing;
}

export const scheduleFault = (schedule: Schedule, now: number) => standingOf(schedule, now).fault;

export function scheduledAt({ scaling }: EventTypeSpec, now: number): Scheduled {
  const all = (scaling?.schedules ?? []).map((schedule) => ({ ...schedule, ...standingOf(schedule, now) }));
  const wrong = all.findIndex(({ fault }) => fault);
  return {
    minReplicas: Math.max(0, ...all.map(({ isOpen, minReplicas }) => (isOpen ? minReplicas : 0))),
    changesAt: Math.min(...all.map(({ until }) => until)),
    finding: wrong < 0 ? undefined : stalled('InvalidSpec', `scaling.schedules[${wrong}].${all[wrong]?.fault ?? ''}`),
  };
}
