/** The plugin's exit codes, and the error that ends a command with one of them. */

export const ExitCode = {
  ok: 0,
  /** The command found a problem. */
  findings: 1,
  /** A flag, a name or a file is invalid. */
  usage: 2,
  /** Kubernetes or the broker did not answer or denied the request, so the result is unknown. */
  unchecked: 3,
} as const;
export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode];

/** Ends a command with a message for the user, which should say what is wrong and how to fix it. */
export class CommandError extends Error {
  readonly exitCode: ExitCode;

  constructor(exitCode: ExitCode, message: string) {
    super(message);
    this.exitCode = exitCode;
  }
}

export const usageError = (message: string) => new CommandError(ExitCode.usage, message);

/** A problem that was found takes precedence over a check that could not be made. Otherwise the first failure wins. */
export function combineExitCodes(codes: ExitCode[]): ExitCode {
  if (codes.includes(ExitCode.findings)) return ExitCode.findings;
  return codes.find((code) => code !== ExitCode.ok) ?? ExitCode.ok;
}
