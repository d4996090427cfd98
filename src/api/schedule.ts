/** The schema of `scaling.schedules`: recurring time windows in which an event type has a higher minimum of pods. */
import { z } from 'zod';
import { count, rules, text } from './fields.ts';

export const MAX_SCHEDULES = 16;
/** This checks only that there are five fields. The planner checks their values. */
export const CRON_EXPRESSION = String.raw`^\s*([\w*?,/-]+\s+){4}[\w*?,/-]+\s*$`;

const cron = () =>
  text(
    100,
    CRON_EXPRESSION,
    'must be a cron expression of five fields: write minute, hour, day of month, month and day of week, such as "30 8 * * 1-5"',
  );

export const scheduleSchema = z
  .object({
    start: cron().describe('When the window opens, as a cron expression. Allow for the time that pods take to start.'),
    end: cron().describe('When the window closes, as a cron expression.'),
    timeZone: z
      .string()
      .max(64)
      .default('UTC')
      .describe('The time zone of `start` and `end`, as an IANA name such as `Europe/Berlin`.'),
    minReplicas: count(1, 10_000).describe(
      'The minimum number of pods while the window is open. It is capped by `maxReplicas` and by the partitions.',
    ),
  })
  .meta(
    rules({
      rule: 'self.start != self.end',
      fieldPath: '.end',
      message: 'start and end are the same: change one, or set scaling.minReplicas',
    }),
  );

export type Schedule = z.output<typeof scheduleSchema>;
