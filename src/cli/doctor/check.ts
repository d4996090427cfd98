export interface Check {
  subject: string;
  check: string;
  /** A problem contradicts the profile. A warning is a risk that may have been chosen. */
  level: 'ok' | 'warning' | 'problem' | 'unknown';
  /** What was found and, unless that is ok, the cure. */
  message: string;
}

export type Verdict = Pick<Check, 'level' | 'message'>;

const verdict =
  (level: Check['level']) =>
  (message: string): Verdict => ({ level, message });
export const [ok, warning, problem, unknown] = [
  verdict('ok'),
  verdict('warning'),
  verdict('problem'),
  verdict('unknown'),
];

export const checksOf = (subject: string, verdicts: Record<string, Verdict>): Check[] =>
  Object.entries(verdicts).map(([check, it]) => ({ subject, check, ...it }));
