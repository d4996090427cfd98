/** What the scaler makes of an event type's recent samples. */
export interface Advice {
  replicas: number;
  /** Why that size, for the event that tells of a change. */
  why: string;
  /** For status, so it holds no figure that changes by itself. */
  state: { reason: string; message: string };
  lag: number;
  lagSeconds: number | undefined;
}
