import { array, type Codec, int16, string, struct } from '../codec.ts';

export interface Api<Request, Response> {
  name: string;
  key: number;
  version: number;
  flexible: boolean;
  /** It changes the cluster, so the broker may hold its answer while it waits for other brokers. */
  writes?: true;
  request: Codec<Request>;
  response: Codec<Response>;
  /** How long a healthy broker may take over it, beyond the usual. */
  heldMs?(request: Request): number;
}

export const api = <Request, Response>(definition: Api<Request, Response>) => definition;
export const list = <F extends Record<string, Codec<unknown>>>(fields: F) => array(struct(fields));
export const outcome = { errorCode: int16, errorMessage: string };

/** A partition. */
export interface Place {
  topic: string;
  index: number;
}

/** As requests list partitions. */
export const byTopic = <P extends { topic: string }, T>(places: readonly P[], entry: (place: P) => T) =>
  Array.from(
    Map.groupBy(places, ({ topic }) => topic),
    ([name, ofTopic]) => ({ name, partitions: ofTopic.map(entry) }),
  );
