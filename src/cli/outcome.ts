/** How a command ends. */
export const Exit = {
  fine: 0,
  /** It found something wrong. */
  findings: 1,
  /** A flag, a name or a file is wrong. */
  usage: 2,
  /** Kubernetes or the broker did not answer, or denied it, so nothing is known. */
  unchecked: 3,
} as const;
export type Exit = (typeof Exit)[keyof typeof Exit];

/** Ends a command with a message, which gives the fact and the cure. */
export class Failure extends Error {
  readonly exit: Exit;

  constructor(exit: Exit, message: string) {
    super(message);
    this.exit = exit;
  }
}

/** What a command says about one resource or topic. */
export interface Report {
  /** For `-o json`. */
  data: object;
  lines: string[];
  /** For standard error, where the lines are meant for a file. */
  remarks?: string[];
  exit: Exit;
}

/** A fault that is certain counts for more than a check that could not be made. */
export const worstOf = (exits: Exit[]) =>
  exits.includes(Exit.findings) ? Exit.findings : (exits.find(Boolean) ?? Exit.fine);
