import { array, type Codec, int16, int32, string, struct } from '../codec.ts';

export interface Api<Request, Response> {
  name: string;
  key: number;
  /** The lowest and the highest that the layouts cover. The highest that the broker offers too is used. */
  versions: [number, number];
  /** The first flexible version, if any is. */
  flexibleFrom?: number;
  /** The feature that is refused where a broker lacks this request. */
  neededFor?: string;
  /** Its answer holds records, and may be far larger than others. */
  carriesRecords?: true;
  /** It changes the cluster, so it passes the write gate and is never sent twice. */
  writes?: true;
  request: Codec<Request>;
  response: Codec<Response>;
  /** How long a healthy broker may take over it, beyond the usual. */
  heldMs?(request: Request): number;
  /** Does the same with requests of another shape, on a broker that offers none of `versions`. */
  fallback?(request: Request, send: Send): Promise<Response>;
}

export type Send = <Request, Response>(api: Api<Request, Response>, request: Request) => Promise<Response>;

export const api = <Request, Response>(definition: Api<Request, Response>) => definition;
export const list = <F extends Record<string, Codec<unknown>>>(fields: F) => array(struct(fields));
export const outcome = { errorCode: int16, errorMessage: string };
export const plainAnswer = struct({ throttleMs: int32, errorCode: int16 });
export const partitionCodes = struct({
  throttleMs: int32,
  topics: list({ name: string, partitions: list({ index: int32, errorCode: int16 }) }),
});

/** A partition. */
export interface TopicPartition {
  topic: string;
  index: number;
}

/** As requests list partitions. */
export const byTopic = <P extends { topic: string }, T>(places: readonly P[], entry: (place: P) => T) =>
  Array.from(
    Map.groupBy(places, ({ topic }) => topic),
    ([name, ofTopic]) => ({ name, partitions: ofTopic.map(entry) }),
  );
