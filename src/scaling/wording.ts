/** To two significant digits, which is all that an estimate has. */
export const figure = (value: number) => Number(value.toPrecision(2));

export const records = (count: number) => (count === 1 ? '1 record is' : `${count} records are`);
