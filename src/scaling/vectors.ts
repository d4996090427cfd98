/** Arithmetic on arrays that have one number for each partition. */

export type Vector = readonly number[];

export const at = (vector: Vector, index: number) => vector[index] ?? 0;

export const sum = (vector: Vector) => vector.reduce((total, value) => total + value, 0);

export const sumOver = (vector: Vector, indexes: readonly number[]) =>
  indexes.reduce((total, index) => total + at(vector, index), 0);

/** Returns the total for each member. One more element at the end has the total of the partitions without an owner. */
export function byOwner(vector: Vector, owners: Vector, members: number): number[] {
  const totals = new Array<number>(members + 1).fill(0);
  vector.forEach((value, partition) => {
    const owner = at(owners, partition);
    const slot = owner < 0 ? members : owner;
    totals[slot] = at(totals, slot) + value;
  });
  return totals;
}
