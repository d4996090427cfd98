/** Tells a readiness probe whether a consumer is doing its work. */

/** A rebalance that takes no longer than this is routine. */
const REJOINS_WITHIN_MS = 30_000;

export interface Health {
  healthy: boolean;
  reason: string;
}

/** As much of Node's `ServerResponse` as is needed. */
export interface HealthResponse {
  writeHead(status: number, headers: Record<string, string>): { end(body: string): unknown };
}

/** Give it to one consumer as `options.health`. */
export class HealthCheck {
  #problem: string | undefined = 'the consumer has not joined its group yet';
  #leftAt = Infinity;

  status(): Health {
    const isOut = performance.now() - this.#leftAt > REJOINS_WITHIN_MS;
    const problem = this.#problem ?? (isOut ? 'the consumer has been out of its group for 30 s' : undefined);
    return { healthy: problem === undefined, reason: problem ?? 'the consumer is in its group' };
  }

  /** For `http.createServer`, or as a route. It answers 200 or 503, with the reason. */
  readonly listener = (_request: unknown, response: HealthResponse): void => {
    const { healthy, reason } = this.status();
    response.writeHead(healthy ? 200 : 503, { 'content-type': 'text/plain; charset=utf-8' }).end(`${reason}\n`);
  };

  /** @internal */
  noteAssignment(problem: string | undefined): void {
    this.#problem = problem;
    this.#leftAt = Infinity;
  }

  /** @internal */
  noteRejoining(): void {
    this.#leftAt = Math.min(this.#leftAt, performance.now());
  }

  /** @internal */
  noteStopped(): void {
    this.#problem = 'the consumer has stopped';
  }
}
