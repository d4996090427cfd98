/** How a Kafka API is declared, and the parts of layouts that several APIs share. */
import { array, type Codec, int16, int32, string, struct } from '../codec.ts';

/** One Kafka API, such as Metadata, with the layouts of its request and response. */
export interface KafkaApi<Request, Response> {
  name: string;
  key: number;
  /** The lowest and highest version that the layouts cover. The highest that the broker also supports is used. */
  versions: [number, number];
  /** The first flexible version (KIP-482), if there is one. */
  flexibleFrom?: number;
  /** Names the feature that needs this API, for the error message if a broker lacks it. */
  neededFor?: string;
  /** The response contains records, so it may be far larger than other responses. */
  carriesRecords?: true;
  /** The request changes the cluster, so it must pass the write gate, and the connection never resends it. */
  writes?: true;
  request: Codec<Request>;
  response: Codec<Response>;
  /** How much longer than the usual timeout a healthy broker may take to respond to this request. */
  extraTimeoutMs?(request: Request): number;
  /** Gets the same result with the API's older layout, from a broker that supports none of `versions`. */
  fallback?(request: Request, send: SendRequest): Promise<Response>;
}

export type SendRequest = <Request, Response>(api: KafkaApi<Request, Response>, request: Request) => Promise<Response>;

/** Declares an API. It exists so that TypeScript infers the request and response types from the layouts. */
export const api = <Request, Response>(definition: KafkaApi<Request, Response>) => definition;
/** An array of structs. */
export const list = <F extends Record<string, Codec<unknown>>>(fields: F) => array(struct(fields));
export const errorFields = { errorCode: int16, errorMessage: string };
export const errorOnlyResponse = struct({ throttleMs: int32, errorCode: int16 });
export const partitionErrorsResponse = struct({
  throttleMs: int32,
  topics: list({ name: string, partitions: list({ index: int32, errorCode: int16 }) }),
});

/** A partition, named by its topic and its index. */
export interface TopicPartition {
  topic: string;
  index: number;
}

/** Groups partitions by topic, which is how requests list them. */
export const byTopic = <P extends { topic: string }, T>(partitions: readonly P[], entry: (partition: P) => T) =>
  Array.from(
    Map.groupBy(partitions, ({ topic }) => topic),
    ([name, ofTopic]) => ({ name, partitions: ofTopic.map(entry) }),
  );
