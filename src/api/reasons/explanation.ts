/** What the registry says of each reason. The texts are Markdown, with links relative to `docs/`. */
export interface Explanation {
  cause: string;
  /** Absent if nothing is wrong. */
  cure?: string;
}

export type Explanations = Record<string, Explanation>;
