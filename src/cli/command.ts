/** What all of the plugin's commands share: the clients that they are given, and the reports that they return. */
import pLimit from 'p-limit';
import type { PluginAdminClients } from './admin-clients.ts';
import { ExitCode } from './exit.ts';
import type { Kubectl } from './kubectl.ts';

export interface CommandContext {
  kubectl: Kubectl;
  admins: PluginAdminClients;
}

/** The result of a command for one resource or topic. */
export interface CommandReport {
  /** What `-o json` prints. */
  data: object;
  /** What is printed on standard output without `-o json`. */
  lines: string[];
  /** Messages for the user from a command whose standard output is meant to be saved as a file. */
  stderrLines?: string[];
  exitCode: ExitCode;
}

/** How many resources or topics a command works on at the same time. */
export const MAX_CONCURRENT_ITEMS = 8;

/** Makes a report for each item. An item that cannot be checked gets a report that says so, and the others go on. */
export function reportOnEach<T>(
  { admins }: CommandContext,
  items: T[],
  nameOf: (item: T) => string,
  report: (item: T) => Promise<CommandReport>,
): Promise<CommandReport[]> {
  return pLimit(MAX_CONCURRENT_ITEMS).map(items, (item) =>
    report(item).catch((cause: unknown) => {
      const name = nameOf(item);
      const error = admins.messageOrRethrow(cause);
      const lines = `${name}: not checked: ${error}`.split('\n');
      return { data: { name, error }, lines, exitCode: ExitCode.unchecked };
    }),
  );
}
