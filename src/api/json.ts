/** A helper type for Kubernetes objects that are handled as raw JSON. */

/** A model of `@kubernetes/client-node` as the API server sends it, with strings in place of dates. */
export type Json<T> = T extends Date ? string : T extends object ? { [K in keyof T]: Json<T[K]> } : T;
