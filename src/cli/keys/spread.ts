/** How the keys of a sample spread over partitions. Shares are estimates for the whole topic. */
import { isUtf8 } from 'node:buffer';
import type { PartitionSample } from '../../model/broker-facts.ts';
import { sum } from '../../scaling/vectors.ts';

const MOST_LISTED = 10;
const LONGEST_SHOWN = 200;

export interface Key {
  /** Text, or hexadecimal if `binary`. A long key is cut, and ends with `…`. */
  key: string;
  binary: boolean;
  share: number;
  partitions: number[];
}

export interface Spread {
  sampled: number;
  partitions: { partition: number; records: number; share: number }[];
  distinctKeys: number;
  nullKeys: number;
  nullShare: number;
  hottestKeys: Key[];
  /** How many keys were found in several partitions, and the hottest of them. */
  splitKeyCount: number;
  splitKeys: Key[];
  /** A partition, or a key, has one consumer, so only this many have work. */
  maxConsumers: number;
  /** The busiest of those keeps one consumer busy throughout, so the load is worth only this many. */
  busyConsumers: number;
}

function shown([bytesAsText, { share, partitions }]: [string, { share: number; partitions: Set<number> }]): Key {
  const bytes = Buffer.from(bytesAsText, 'latin1');
  const binary = !isUtf8(bytes);
  const text = bytes.toString(binary ? 'hex' : 'utf8');
  const key = text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).toWellFormed()}…` : text;
  return { key, binary, share, partitions: [...partitions] };
}

/** A partition that has had nothing for a day before the topic's last record keeps no consumer busy, whatever it retains. */
export function withoutDormant(samples: PartitionSample[]): PartitionSample[] {
  const last = Math.min(
    Date.now(),
    samples.reduce((time, { newest }) => Math.max(time, newest), 0),
  );
  return samples.map((it) =>
    it.newest > 0 && it.newest < last - 24 * 3600_000 ? { ...it, held: 0, records: [] } : it,
  );
}

/**
 * With `byKey`, consumers are dealt keys and not partitions. `marks` are those of an ordered growth: where a key was before
 * it does not count as a second partition.
 */
export function spreadOf(samples: PartitionSample[], byKey = false, marks: number[] = []): Spread {
  const total = Math.max(1, sum(samples.map(({ held }) => held)));
  const keys = new Map<string, { share: number; partitions: Set<number> }>();
  const formerPlaces = new Map<string, number>();
  let [nullKeys, nullShare] = [0, 0];
  for (const [partition, { held, records }] of samples.entries()) {
    const weight = held / total / records.length;
    for (const { key, offset = Infinity } of records) {
      if (key === null) {
        [nullKeys, nullShare] = [nullKeys + 1, nullShare + weight];
        continue;
      }
      const text = key.toString('latin1');
      const seen = keys.get(text) ?? { share: 0, partitions: new Set<number>() };
      if (offset < (marks[partition] ?? 0)) formerPlaces.set(text, partition);
      else seen.partitions.add(partition);
      keys.set(text, { ...seen, share: seen.share + weight });
    }
  }
  for (const [text, partition] of formerPlaces) {
    const partitions = keys.get(text)?.partitions;
    if (partitions?.size === 0) partitions.add(partition);
  }

  const hottest = [...keys].sort(([, a], [, b]) => b.share - a.share);
  const split = hottest.filter(([, { partitions }]) => partitions.size > 1);
  const units = byKey ? hottest.map(([, { share }]) => share) : samples.map(({ held }) => held / total).filter(Boolean);
  const busiest = units.reduce((most, share) => Math.max(most, share), 0);
  return {
    sampled: sum(samples.map(({ records }) => records.length)),
    partitions: samples.map(({ held }, partition) => ({ partition, records: held, share: held / total })),
    distinctKeys: keys.size,
    nullKeys,
    nullShare,
    hottestKeys: hottest.slice(0, MOST_LISTED).map(shown),
    splitKeyCount: split.length,
    splitKeys: split.slice(0, MOST_LISTED).map(shown),
    maxConsumers: units.length + (byKey ? nullKeys : 0),
    busyConsumers: busiest === 0 ? nullKeys : Number((1 / busiest).toFixed(1)),
  };
}

export const quoted = ({ key, binary }: Key) => (binary ? `0x${key}` : JSON.stringify(key));
