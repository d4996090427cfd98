/** Under which identity batches are written: an idempotent producer's, or a transaction's. */
import { batched, shared } from '../../kafka/batch.ts';
import { assertNoError, onCluster } from '../../kafka/errors.ts';
import { storer, type Store } from '../../kafka/produce.ts';
import { InitProducerId, type Place } from '../../kafka/protocol.ts';
import type { Stamp } from '../../kafka/records/write.ts';
import type { Transactor } from '../../kafka/transactor.ts';
import type { Connection } from '../connection.ts';
import { SendError } from './parcel.ts';

export interface Sender {
  /** For a partition's first batch, and for the next after one has failed. */
  restart(last: Stamp | undefined): Promise<Stamp>;
  store: Store;
}

const LAST_EPOCH = 0x7ffe;

export function idempotentSender({ cluster, topics }: Connection): Sender {
  const newId = shared(async () => {
    const [answer] = await cluster.askAny(InitProducerId, {
      transactionalId: null,
      timeoutMs: 0,
      producerId: -1,
      epoch: -1,
    });
    assertNoError([answer], onCluster('get a producer id', 'IdempotentWrite'));
    return answer.producerId;
  });
  let firstId: number | undefined;
  return {
    store: storer(topics, null),
    // A broker keeps the epoch for each partition, and refuses an older one. So a batch in doubt cannot land after the next.
    async restart(last) {
      if (last && last.epoch < LAST_EPOCH) return { ...last, epoch: last.epoch + 1, sequence: 0 };
      const producerId = last ? await newId() : (firstId ??= await newId());
      return { producerId, epoch: 0, sequence: 0, transactional: false };
    },
  };
}

/** `enrolled` must be cleared when a transaction ends. */
export function transactionalSender({ topics }: Connection, transactor: Transactor, enrolled: Set<string>): Sender {
  const store = storer(topics, transactor.identity.transactionalId);
  const enrol = batched<Place, boolean>(Infinity, async (places) => {
    await transactor.add(places);
    return places.map(() => true);
  });
  return {
    async store(place, batch) {
      const id = `${place.index} ${place.topic}`;
      if (!enrolled.has(id) && (await enrol(place))) enrolled.add(id);
      return store(place, batch);
    },
    restart: (last) =>
      last
        ? Promise.reject(new SendError('InDoubt', 'a write of the transaction has failed'))
        : Promise.resolve({ ...transactor.identity, sequence: 0, transactional: true }),
  };
}
