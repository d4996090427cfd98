/** Arithmetic on lists that have one figure for each partition. */
export type Vector = readonly number[];

export const at = (vector: Vector, index: number) => vector[index] ?? 0;

export const sum = (vector: Vector) => vector.reduce((total, figure) => total + figure, 0);

export const sumOver = (vector: Vector, indexes: readonly number[]) =>
  indexes.reduce((total, index) => total + at(vector, index), 0);

/** The total for each member. What no member owns comes last. */
export function byOwner(vector: Vector, owners: Vector, members: number): number[] {
  const totals = new Array<number>(members + 1).fill(0);
  vector.forEach((figure, partition) => {
    const owner = at(owners, partition);
    const slot = owner < 0 ? members : owner;
    totals[slot] = at(totals, slot) + figure;
  });
  return totals;
}
