/** Thrown by a handler for a record that no retry can help. With `deadLetter`, the record goes there at once. */
export class PermanentError extends Error {
  override readonly name = 'PermanentError';
  readonly permanent = true;
}

/** It goes by the field, so that an application can mark errors of its own classes. */
export const isPermanent = (error: unknown) => (error as { permanent?: unknown } | undefined)?.permanent === true;
