/** Fetches the committed offsets of many groups from their coordinator in one OffsetFetch request. */
import type { Decoded } from '../../../kafka/codec.ts';
import { OffsetFetch } from '../../../kafka/protocol.ts';
import { batchedByName, perBroker } from '../../../kafka/request-batching.ts';

export type FetchedOffsets = Decoded<typeof OffsetFetch.response>['groups'][number];

const MAX_GROUPS_PER_REQUEST = 1000;

/**
 * The fetcher reads all offsets of a group. Kafka leaves out, without an error, the topics that the user may not
 * describe.
 */
export const offsetFetcher = () =>
  perBroker((node) =>
    batchedByName(
      MAX_GROUPS_PER_REQUEST,
      ({ id }: FetchedOffsets) => id,
      async (ids) => {
        const groups = ids.map((id) => ({ id, topics: null }));
        return (await node.reads.send(OffsetFetch, { groups, requireStable: false })).groups;
      },
    ),
  );
