/** Reads the keys of a topic's newest records, outside any group. */
import pLimit from 'p-limit';
import { EVENT_TYPE_HEADER } from '../../../api/names.ts';
import { Code } from '../../../kafka/codes.ts';
import { onTopic, rejection } from '../../../kafka/errors.ts';
import { batchesIn } from '../../../kafka/records/batches.ts';
import { recordsIn } from '../../../kafka/records/read.ts';
import type { PartitionOffsets, PartitionSample, TopicOffsetRanges } from '../../../model/broker-facts.ts';
import type { FetchOnce } from './fetch.ts';

const fetchBytes = 2 ** 20;
/** For the whole topic. Large records make the sample smaller, not the download larger. */
const mostBytes = 256 * 2 ** 20;
/** Enough to get past the markers at the end of a quiet partition. */
const fewestOffsets = 20;

/** Each partition gives to the sample in proportion to what it holds. */
export function sample(fetch: FetchOnce, topic: string, bounds: TopicOffsetRanges, size: number) {
  const known = bounds.filter((it) => it !== undefined);
  if (known.length < bounds.length) throw rejection(Code.LeaderNotAvailable, onTopic('read', topic, 'Read'));
  const total = known.reduce((sum, { start, stable }) => sum + stable - start, 0);

  async function read({ start, stable }: PartitionOffsets, index: number): Promise<PartitionSample> {
    const share = (stable - start) / Math.max(total, 1);
    const from = Math.max(start, stable - Math.max(fewestOffsets, Math.ceil(share * size)));
    const records: PartitionSample['records'] = [];
    let newest = 0;
    let [at, present, bytesLeft] = [from, 0, Math.max(share * mostBytes, 1)];
    for (let before = -1; at < stable && at > before && bytesLeft > 0;) {
      before = at;
      const fetched = await fetch(topic, index, at, fetchBytes);
      bytesLeft -= fetched.records.length;
      for (const { header, end, hidden, bytes } of batchesIn(fetched)) {
        if (!bytes || at >= stable) break;
        const wanted = hidden ? [] : [...recordsIn(header, bytes)].filter(({ offset }) => offset >= from);
        // Copied, so that the fetch can be freed.
        for (const { key, offset, headers } of wanted)
          records.push({ key: key && Buffer.from(key), offset, eventType: headers[EVENT_TYPE_HEADER]?.toString() });
        present += hidden ? end - Math.max(at, header.baseOffset) : wanted.length;
        at = end;
        if (wanted.length > 0) newest = Math.max(newest, header.lastTime);
      }
    }
    const held = Math.round((records.length * (stable - start)) / Math.max(at - from, 1));
    return { held, newest, records, thinned: present < at - from };
  }
  return pLimit(8).map(known, read);
}
