/** Lets a handler say that retrying a record is pointless. */

/**
 * A handler throws this error for a record that no retry can help. If `options.deadLetter` is set, the record goes to
 * the dead-letter topic at once.
 */
export class PermanentError extends Error {
  override readonly name = 'PermanentError';
  readonly permanent = true;
}

/** Checks the field rather than the class, so that an application can mark errors of its own classes as permanent. */
export const isPermanent = (error: unknown) => (error as { permanent?: unknown } | undefined)?.permanent === true;
