/** Makes the scans of record batches that a `ScannedBacklog` asks for. Only one round of scans is under way at a time. */
import { setTimeout } from 'node:timers/promises';
import type { AdminClient } from '../../model/admin-client.ts';
import { answer } from '../../model/broker-error.ts';
import type { PartitionPosition } from '../../model/position.ts';
import { ScannedBacklog, type ScanPartition, type ScanUrgency } from './backlog.ts';
import { clockOffset } from './clock.ts';
import type { OffsetSnapshot } from './scaler-inputs.ts';

/** The longest that a sample waits for its scans. */
const MAX_WAIT_MS = 1000;

export class BacklogScanner {
  readonly #backlog = new ScannedBacklog();
  #isScanning = false;

  /**
   * Resolves to the snapshot's positions, without the offsets that are known to hold no record.
   *
   * Usually it does not wait for the scans that it starts, and a later call has their results. It does wait if the group
   * has no pods, because a transaction marker must not cause a scale-up from zero.
   */
  async refine(
    admin: AdminClient,
    { topics, positions }: OffsetSnapshot,
    now: number,
    urgency: ScanUrgency,
  ): Promise<PartitionPosition[]> {
    if (admin.model !== 'Log') return positions;
    const backlog = this.#backlog;
    backlog.update(now, positions);
    const due = this.#isScanning ? [] : backlog.partitionsToScan(now, urgency);
    if (due.length === 0) return backlog.positions;

    const topicPartitions = topics.flatMap(({ name, partitions }) =>
      Array.from({ length: partitions }, (_, partition) => ({ topic: name, partition })),
    );
    const scanPartition: ScanPartition = async (index, offset) => {
      const { topic, partition } = topicPartitions[index] ?? { topic: '', partition: 0 };
      const result = await answer(admin.scanBatchHeaders(topic, partition, offset));
      return result.known ? result.value : undefined;
    };
    this.#isScanning = true;
    const scans = Promise.allSettled(due.map((index) => backlog.scan(now, index, scanPartition, clockOffset())));
    const done = scans.then(() => {
      this.#isScanning = false;
    });
    if (urgency.isScaledToZero) await Promise.race([done, setTimeout(MAX_WAIT_MS, undefined, { ref: false })]);
    return backlog.positions;
  }
}
