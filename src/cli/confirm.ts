/** The flags and the question that every command uses before it changes something. */
import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { usageError } from './exit.ts';
import { printable } from './text.ts';

export interface ChangeOptions {
  yes?: boolean;
  dryRun?: boolean;
  /** The value of `-o`. */
  output?: string;
}

export function withChangeOptions(command: Command): Command {
  return command
    .option('--dry-run', 'show the effect, and change nothing')
    .option('--yes', 'make the change without asking');
}

/** The end of the input and Ctrl-C both count as an empty answer. */
function askUser(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    terminal.once('close', () => resolve(''));
    terminal.question(question, (reply) => {
      resolve(reply);
      terminal.close();
    });
  });
}

/**
 * Prints the effect of a change, and resolves to true only if the change should be made. `--dry-run` takes precedence
 * over `--yes`. With `-o json`, the effect goes to standard error, so that standard output stays valid JSON.
 */
export async function confirmChange({ yes, dryRun, output }: ChangeOptions, effect: string[]): Promise<boolean> {
  const stream = output === 'json' ? process.stderr : process.stdout;
  stream.write(printable(effect));
  if (dryRun) return false;
  if (yes) return true;
  if (!process.stdin.isTTY) {
    throw usageError('nothing was changed, because there is no terminal to ask on: pass --yes, or --dry-run');
  }
  return /^y(es)?$/i.test((await askUser('Go ahead? [y/N] ')).trim());
}
