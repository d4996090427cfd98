/** An application and its cluster. Times are in seconds. */
export interface Setup {
  name: string;
  partitions: number;
  /** Records a second for one pod. */
  capacity: number;
  start: number;
  pause: number;
  commit: number;
  target: number;
  assignor: 'range' | 'round-robin';
}

export const REFERENCE: Setup = {
  name: 'reference',
  partitions: 12,
  capacity: 100,
  start: 10,
  pause: 3,
  commit: 5,
  target: 30,
  assignor: 'range',
};

export const SETUPS: Setup[] = [
  REFERENCE,
  { name: 'nimble', partitions: 24, capacity: 20, start: 4, pause: 1, commit: 1, target: 15, assignor: 'round-robin' },
  { name: 'fast', partitions: 6, capacity: 2000, start: 20, pause: 5, commit: 5, target: 60, assignor: 'range' },
  { name: 'wide', partitions: 32, capacity: 250, start: 15, pause: 2, commit: 15, target: 30, assignor: 'range' },
  {
    name: 'rare commits',
    partitions: 10,
    capacity: 50,
    start: 10,
    pause: 3,
    commit: 60,
    target: 60,
    assignor: 'range',
  },
  { name: 'slow', partitions: 18, capacity: 4, start: 30, pause: 8, commit: 10, target: 120, assignor: 'round-robin' },
];

/** For checking on set-ups that nothing was tuned on. */
export function randomSetup(random: () => number): Setup {
  const between = (low: number, high: number) => Math.round(low * (high / low) ** random());
  const [start, pause, commit] = [between(3, 40), between(1, 8), between(1, 60)];
  const [partitions, capacity] = [between(4, 48), between(3, 3000)];
  const target = Math.round(Math.max((start + pause) * (1.5 + 3 * random()), commit / 2));
  const name = `${partitions}p ${capacity}/s start ${start} pause ${pause} commit ${commit} target ${target}`;
  return {
    name,
    partitions,
    capacity,
    start,
    pause,
    commit,
    target,
    assignor: random() < 0.5 ? 'range' : 'round-robin',
  };
}
