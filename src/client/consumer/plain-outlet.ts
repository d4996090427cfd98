/** Makes progress durable by commits. */
import { Code } from '../../kafka/codes.ts';
import { hasCode } from '../../kafka/errors.ts';
import { connect, persist } from '../connection.ts';
import { Addressing } from '../producer/addressing.ts';
import { Producer } from '../producer/producer.ts';
import { isDisplaced } from './membership.ts';
import { asDeadLetter, progressOf, Restart, unbounded, type OutletMaker } from './outlet.ts';
import type { Detail, Partition } from './partition.ts';
import type { Settings } from './settings.ts';

export const plainOutlet =
  (settings: Settings): OutletMaker =>
  (membership, signal) => {
    const addressing = new Addressing({}, settings);
    let producer: Producer | undefined;
    let detail: Detail = 'finished';
    async function commit(partitions: Partition[]): Promise<void> {
      const changed = progressOf(partitions, detail);
      if (changed.length === 0) return;
      try {
        await persist(() => membership.commit(changed.map(({ position }) => position)), { signal });
        for (const { partition, position } of changed) partition.noteCommit(position);
      } catch (cause) {
        if (!hasCode(cause, Code.OffsetMetadataTooLarge) || detail === 'nothing')
          throw isDisplaced(cause) ? new Restart('the group has moved on', { cause }) : cause;
        detail = detail === 'finished' ? 'origin' : 'nothing';
        await commit(partitions);
      }
    }
    return {
      commit,
      open: () => Promise.resolve(),
      accept: () => undefined,
      async deadLetter(record) {
        producer ??= new Producer(connect(settings, settings.pod), addressing, unbounded(settings));
        await producer.forward(asDeadLetter(addressing.address(record)));
        return undefined;
      },
      close: () => producer?.abandon(),
    };
  };
