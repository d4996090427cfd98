/** Tells a readiness probe whether a consumer is doing its work. */

/** A rebalance that takes no longer than this is routine. */
const MAX_ROUTINE_REBALANCE_MS = 30_000;

export interface Health {
  healthy: boolean;
  reason: string;
}

/** The part of Node's `ServerResponse` that the listener uses. */
export interface HealthResponse {
  writeHead(status: number, headers: Record<string, string>): { end(body: string): unknown };
}

/** Tracks the health of one consumer. Pass it to that consumer as `options.health`. */
export class HealthCheck {
  #problem: string | undefined = 'the consumer has not joined its group yet';
  #leftAt = Infinity;

  status(): Health {
    const isOutOfGroup = performance.now() - this.#leftAt > MAX_ROUTINE_REBALANCE_MS;
    const problem = this.#problem ?? (isOutOfGroup ? 'the consumer has been out of its group for 30 s' : undefined);
    return { healthy: problem === undefined, reason: problem ?? 'the consumer is in its group' };
  }

  /** A request listener for `http.createServer` or for a route. It answers 200 or 503, with the reason as the body. */
  readonly listener = (_request: unknown, response: HealthResponse): void => {
    const { healthy, reason } = this.status();
    response.writeHead(healthy ? 200 : 503, { 'content-type': 'text/plain; charset=utf-8' }).end(`${reason}\n`);
  };

  /** @internal */
  recordAssignment(problem: string | undefined): void {
    this.#problem = problem;
    this.#leftAt = Infinity;
  }

  /** @internal */
  recordRejoining(): void {
    this.#leftAt = Math.min(this.#leftAt, performance.now());
  }

  /** @internal */
  recordStopped(): void {
    this.#problem = 'the consumer has stopped';
  }
}
