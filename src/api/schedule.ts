import { z } from 'zod';
import { count, rules, text } from './fields.ts';

export const MOST_SCHEDULES = 16;
/** Five fields. The planner checks their values. */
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
    end: cron().describe('When it closes.'),
    timeZone: z.string().max(64).default('UTC').describe('An IANA name, such as `Europe/Berlin`.'),
    minReplicas: count(1, 10_000).describe(
      'The fewest pods while it is open. `maxReplicas` and the partitions limit it.',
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
