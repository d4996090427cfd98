/** A cache of where to send the requests about each topic or group, such as partition leaders and coordinators. */

/** All entries expire together, so that one request renews them all, and names that are no longer used are dropped. */
export class RoutingCache<Route> {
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

/** If a cached broker fails within this time of a call's start, the call still has time to look up its successor. */
export const REROUTE_WITHIN_MS = 1000;
