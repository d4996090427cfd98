import { batchedByName, perNode } from '../../../kafka/batch.ts';
import type { Decoded } from '../../../kafka/codec.ts';
import { OffsetFetch } from '../../../kafka/protocol.ts';

export type FetchedOffsets = Decoded<typeof OffsetFetch.response>['groups'][number];

/**
 * Reads all offsets of a group, in one request for the groups that are asked for together. Kafka leaves out, without an
 * error, the topics that we may not describe.
 */
export const offsetFetcher = () =>
  perNode((node) =>
    batchedByName(
      1000,
      ({ id }: FetchedOffsets) => id,
      async (ids) => {
        const groups = ids.map((id) => ({ id, topics: null }));
        return (await node.reads.send(OffsetFetch, { groups, requireStable: false })).groups;
      },
    ),
  );
