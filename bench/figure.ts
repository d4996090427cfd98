/** One measured result. A figure without a limit is for information. */
export interface Figure {
  what: string;
  value: number;
  unit: string;
  atMost?: number;
  atLeast?: number;
}

export const isMissed = ({ value, atMost = Infinity, atLeast = -Infinity }: Figure) =>
  !(value <= atMost && value >= atLeast);

/** Times and processor shares vary with the machine, so a miss of one is reported, and fails nothing. */
export const variesWithMachine = ({ unit }: Figure) => ['s', 'ms', '% of a core'].includes(unit);
