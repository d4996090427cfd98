/** Formats numbers for the scaler's messages and for status. */

/** Rounds to two significant digits, which is all the precision that an estimate has. */
export const roundEstimate = (value: number) => Number(value.toPrecision(2));

export const recordsAre = (count: number) => (count === 1 ? '1 record is' : `${count} records are`);
