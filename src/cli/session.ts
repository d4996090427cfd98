import pLimit from 'p-limit';
import type { Brokers } from './brokers.ts';
import type { Kubectl } from './kubectl.ts';
import { Exit, type Report } from './outcome.ts';

/** What a command works with. */
export interface Session {
  kubectl: Kubectl;
  brokers: Brokers;
}

/** Reports on each item, a few at a time. One that cannot be checked holds up no other. */
export function reportOnEach<T>(
  { brokers }: Session,
  items: T[],
  nameOf: (item: T) => string,
  report: (item: T) => Promise<Report>,
): Promise<Report[]> {
  return pLimit(8).map(items, (item) =>
    report(item).catch((cause: unknown) => {
      const [name, error] = [nameOf(item), brokers.excuse(cause)];
      return { data: { name, error }, lines: `${name}: not checked: ${error}`.split('\n'), exit: Exit.unchecked };
    }),
  );
}
