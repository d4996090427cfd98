/** The shape of an entry in the registry of reasons. Its texts are Markdown, with links relative to `docs/`. */

export interface Explanation {
  cause: string;
  /** The cure is absent if there is nothing to do. */
  cure?: string;
}

export type Explanations = Record<string, Explanation>;
