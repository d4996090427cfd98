import type { Ordering } from '../options.ts';

export interface Route {
  name?: string | undefined;
  topic?: string | undefined;
  ordering?: Ordering | undefined;
  key?: string | undefined;
}
