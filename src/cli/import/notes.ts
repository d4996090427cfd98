/** What a person must know of an import, beside the resource. */
export class Notes {
  /** Settings that matter, and that the resource lacks. */
  readonly lost = new Set<string>();
  /** Settings that the operator makes needless, and choices that were made. */
  readonly remarks = new Set<string>();
}
