/** Turns KEDA's cron triggers into `scaling.schedules`. */
import { z } from 'zod';
import { CRON_EXPRESSION, MOST_SCHEDULES } from '../../api/schedule.ts';
import { scheduleFault } from '../../plan/schedules.ts';
import type { Trigger } from './keda.ts';

export const isCron = ({ type }: Trigger) => type === 'cron';

const expression = z.string().trim().regex(new RegExp(CRON_EXPRESSION));

const metadataSchema = z.object({
  start: expression,
  end: expression,
  timezone: z.string().trim(),
  desiredReplicas: z.coerce.number().int().min(1),
});

/** Gives the schedule, or why the trigger has none. */
function scheduleOf({ metadata }: Trigger) {
  const { data, error } = metadataSchema.safeParse(metadata);
  if (!data) return `its ${error.issues[0]?.path.join('.') ?? 'metadata'} is missing or wrong`;
  const { start, end, timezone, desiredReplicas } = data;
  const schedule = { start, end, timeZone: timezone || 'UTC', minReplicas: desiredReplicas };
  return start === end ? 'its start and end are the same' : (scheduleFault(schedule, Date.now()) ?? schedule);
}

export function schedulesOf(triggers: Trigger[], notes: Set<string>) {
  const schedules = triggers.filter(isCron).flatMap((trigger) => {
    const schedule = scheduleOf(trigger);
    if (typeof schedule !== 'string') return schedule;
    notes.add(`a cron trigger: ${schedule}; write it under scaling.schedules`);
    return [];
  });
  if (schedules.length > MOST_SCHEDULES)
    notes.add(`the cron triggers after the first ${MOST_SCHEDULES}: scaling.schedules holds no more, so merge some`);
  return schedules.slice(0, MOST_SCHEDULES);
}
