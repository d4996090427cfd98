/**
 * The committer of `consume`. It stores progress with ordinary offset commits, and writes dead letters with a producer
 * of its own.
 */
import { ErrorCode } from '../../kafka/error-codes.ts';
import { hasCode } from '../../kafka/errors.ts';
import { connect } from '../connection.ts';
import { Addressing } from '../producer/addressing.ts';
import { Producer } from '../producer/producer.ts';
import { retry } from '../retry.ts';
import { asDeadLetter, pendingCommitsOf, RejoinError, unboundedLimits, type CommitterFactory } from './committer.ts';
import { needsRejoin } from './membership.ts';
import type { AssignedPartition, MetadataDetail } from './partition.ts';
import type { ConsumerSettings } from './settings.ts';

export const offsetCommitter =
  (settings: ConsumerSettings): CommitterFactory =>
  (membership, signal) => {
    const addressing = new Addressing({}, settings);
    let producer: Producer | undefined;
    let detail: MetadataDetail = 'finished';
    async function commit(partitions: AssignedPartition[]): Promise<void> {
      const changed = pendingCommitsOf(partitions, detail);
      if (changed.length === 0) return;
      try {
        await retry(() => membership.commit(changed.map(({ position }) => position)), { signal });
        for (const { partition, position } of changed) partition.markCommitted(position);
      } catch (cause) {
        if (!hasCode(cause, ErrorCode.OffsetMetadataTooLarge) || detail === 'nothing')
          throw needsRejoin(cause) ? new RejoinError('the group has started a new generation', { cause }) : cause;
        // The broker's limit on metadata is too low, so this and all later commits carry less.
        detail = detail === 'finished' ? 'origin' : 'nothing';
        await commit(partitions);
      }
    }
    return {
      commit,
      open: () => Promise.resolve(),
      accept: () => undefined,
      async deadLetter(record, original) {
        producer ??= new Producer(connect(settings, settings.pod), addressing, unboundedLimits(settings));
        await producer.forward(asDeadLetter(addressing.address(record), original));
        return undefined;
      },
      close: () => producer?.abandon(),
    };
  };
