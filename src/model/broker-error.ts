/** The error with which every call of an `AdminClient` rejects, and a helper that turns it into plain data. */
import type { Answer, BrokerProblem } from './broker-facts.ts';

export class BrokerError extends Error {
  readonly kind: BrokerProblem['kind'];

  constructor(kind: BrokerProblem['kind'], message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

/** Turns the outcome of a read into an `Answer`, so that the planner can handle a broker's failure as data. */
export async function answer<T>(read: Promise<T>): Promise<Answer<T>> {
  try {
    return { known: true, value: await read };
  } catch (error) {
    if (!(error instanceof BrokerError)) throw error;
    return { known: false, problem: { kind: error.kind, message: error.message } };
  }
}

export const missingTopic = (name: string) =>
  new BrokerError('Refused', `topic "${name}" does not exist: create it, or correct the name`);
