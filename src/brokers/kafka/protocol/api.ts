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
}

export const api = <Request, Response>(definition: Api<Request, Response>) => definition;
export const list = <F extends Record<string, Codec<unknown>>>(fields: F) => array(struct(fields));
export const outcome = { errorCode: int16, errorMessage: string };
