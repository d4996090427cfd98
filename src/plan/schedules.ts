/** The windows of `scaling.schedules`. As in KEDA's cron trigger, one is open while its next end comes no later than its next start. */
import { Cron } from 'croner';
import type { Schedule } from '../api/schedule.ts';
import type { EventTypeSpec } from '../api/spec.ts';
import { stalled, type Finding } from './finding.ts';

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

function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}

/** `undefined` if the expression is wrong, or names a day that never comes. */
function nextTime(expression: string, timezone: string, now: number): number | undefined {
  try {
    // KEDA reads `5/10` as every tenth from the fifth, which croner calls sloppy.
    return new Cron(expression, { timezone, mode: '5-part', sloppyRanges: true }).nextRun(new Date(now))?.getTime();
  } catch {
    return undefined;
  }
}

function standingAt({ start, end, timeZone }: Schedule, now: number): Standing {
  const wrong = (fault: string) => ({ from: -Infinity, until: Infinity, isOpen: false, fault });
  if (!isTimeZone(timeZone)) return wrong('timeZone is unknown: write an IANA name, such as Europe/Berlin');
  const opens = nextTime(start, timeZone, now);
  const closes = nextTime(end, timeZone, now);
  if (opens === undefined || closes === undefined) {
    const cure = 'write minute, hour, day of month, month and day of week, such as "30 8 * * 1-5"';
    return wrong(`${opens === undefined ? 'start' : 'end'} is no cron expression for a time that comes: ${cure}`);
  }
  return { from: now, until: Math.min(opens, closes), isOpen: closes <= opens };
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
