/** Collects the messages that `kubectl ocg import` prints beside a generated resource. */

export class ImportNotes {
  /** Settings that affect the consumer and that the resource lacks. Any entry here makes the command exit with 1. */
  readonly notCarried = new Set<string>();
  /** Settings that the operator makes unnecessary, and choices that the import made. */
  readonly remarks = new Set<string>();
}
