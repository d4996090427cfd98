/** Converts KEDA's cron triggers into `scaling.schedules`. */
import { z } from 'zod';
import { CRON_EXPRESSION, MAX_SCHEDULES } from '../../api/schedule.ts';
import { scheduleErrorOf } from '../../plan/schedules.ts';
import { isCronTrigger, type KedaTrigger } from './keda.ts';
import type { ImportNotes } from './notes.ts';

const expression = z.string().trim().regex(new RegExp(CRON_EXPRESSION));

const metadataSchema = z.object({
  start: expression,
  end: expression,
  timezone: z.string().trim(),
  desiredReplicas: z.coerce.number().int().min(1),
});

/** Returns the schedule, or a string that says why the trigger cannot be converted. */
function scheduleOf({ metadata }: KedaTrigger) {
  const { data, error } = metadataSchema.safeParse(metadata);
  if (!data) return `its ${error.issues[0]?.path.join('.') ?? 'metadata'} is missing or invalid`;
  const { start, end, timezone, desiredReplicas } = data;
  if (start === end) return 'its start and end are the same';
  const schedule = { start, end, timeZone: timezone || 'UTC', minReplicas: desiredReplicas };
  return scheduleErrorOf(schedule, Date.now()) ?? schedule;
}

export function convertCronTriggers(triggers: KedaTrigger[], { notCarried }: ImportNotes) {
  const schedules = triggers.filter(isCronTrigger).flatMap((trigger) => {
    const schedule = scheduleOf(trigger);
    if (typeof schedule !== 'string') return schedule;
    notCarried.add(`a cron trigger: ${schedule}; add it to scaling.schedules by hand`);
    return [];
  });
  if (schedules.length > MAX_SCHEDULES) {
    notCarried.add(
      `the cron triggers after the first ${MAX_SCHEDULES}: scaling.schedules allows no more, so merge some`,
    );
  }
  return schedules.slice(0, MAX_SCHEDULES);
}
