export class NotLeading extends Error {
  constructor() {
    super('this replica does not hold the Lease, so it writes nothing');
  }
}

/** Every write to Kubernetes or a broker passes here as it is sent, retries included. */
export class WriteGate {
  readonly #mayWrite: () => boolean;
  readonly #underWay = new Set<Promise<unknown>>();
  #shut = false;

  constructor(mayWrite = () => true) {
    this.#mayWrite = mayWrite;
  }

  /** Rejects with `NotLeading` without calling `send`, unless writes are allowed at this instant. */
  pass<T>(send: () => Promise<T>): Promise<T> {
    if (this.#shut || !this.#mayWrite()) return Promise.reject(new NotLeading());
    const write = send();
    const forget = () => this.#underWay.delete(write);
    this.#underWay.add(write);
    write.then(forget, forget);
    return write;
  }

  /** Lets no more writes pass. Resolves when those under way have ended: to true if each got its answer. */
  async shut(): Promise<boolean> {
    this.#shut = true;
    return (await Promise.allSettled(this.#underWay)).every(({ status }) => status === 'fulfilled');
  }
}
