/**
 * Remembers where to send requests about a name. All entries expire together, so that one request renews them and
 * names that nobody asks for any more are dropped.
 */
export class Routes<Route> {
  readonly #routes = new Map<string, Route>();
  readonly #lifetimeMs: number;
  #expiresAt = 0;

  constructor(lifetimeMs: number) {
    this.#lifetimeMs = lifetimeMs;
  }

  get(name: string): Route | undefined {
    return this.#current().get(name);
  }

  set(name: string, route: Route): void {
    this.#current().set(name, route);
  }

  forget(name: string): void {
    this.#routes.delete(name);
  }

  #current(): Map<string, Route> {
    const now = performance.now();
    if (now >= this.#expiresAt) {
      this.#routes.clear();
      this.#expiresAt = now + this.#lifetimeMs;
    }
    return this.#routes;
  }
}

/** A remembered broker that fails sooner than this leaves time to look for its successor within the same call. */
export const rerouteWithinMs = 1000;
