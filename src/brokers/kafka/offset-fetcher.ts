import { batchedByName, perNode } from './batch.ts';
import type { Decoded } from './codec.ts';
import { OffsetFetch } from './protocol.ts';

export type Fetched = Decoded<typeof OffsetFetch.response>['groups'][number];

/**
 * Reads all offsets of a group, in one request for the groups that are asked for together. Kafka leaves out, without an
 * error, the topics that we may not describe.
 */
export const offsetFetcher = () =>
  perNode((node) =>
    batchedByName(
      1000,
      ({ id }: Fetched) => id,
      async (ids) => {
        const groups = ids.map((id) => ({ id, topics: null }));
        return (await node.reads.send(OffsetFetch, { groups, requireStable: false })).groups;
      },
    ),
  );
