/** One resource with its producers, in a namespace of its own: what the changes and the simulated person act on. */
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { ConsumerEvent, History } from './checker/history.ts';
import type { Cluster } from './cluster.ts';
import { Journal } from './journal.ts';
import { groupOf, keyOf, specOf, type Feed, type Model } from './model.ts';
import { Resource } from './resource.ts';
import { Traffic } from './traffic.ts';

/** A hand-over and an ordered growth, one after the other and under backlog, fit into this. */
export const PATIENCE_MS = 120_000;

/** At 30 ms for each record, this is three seconds of work for one pod. */
const BACKLOG = 100;

export interface Environment {
  sandbox: Sandbox;
  python: string;
  clusters: Cluster[];
}

/** The operator did not do what the round was waiting for. */
export class Stuck extends Error {}

export class Round {
  readonly environment: Environment;
  readonly model: Model;
  readonly resource: Resource;
  readonly journal = new Journal();
  /** Topics whose drain the person will not wait for. */
  readonly toAbandon = new Set<string>();
  /** Errors of what runs in the background. */
  readonly errors: unknown[] = [];
  /** Sends and edits take turns, so that each record is sent under one known spec. */
  readonly exclusively = pLimit(1);
  readonly #traffic = new Map<Feed, Traffic>();
  readonly #followUps: Promise<unknown>[] = [];
  readonly #loops: Promise<unknown>[] = [];
  #number = 0;
  #stopped = false;

  constructor(environment: Environment, model: Model) {
    this.environment = environment;
    this.model = model;
    this.resource = new Resource(environment.sandbox.api, model.namespace);
  }

  /** A number that the round has not used, for a record or a name. */
  nextNumber(): number {
    return ++this.#number;
  }

  trafficOf(feed: Feed): Traffic {
    const traffic = this.#traffic.get(feed) ?? new Traffic(this, feed);
    this.#traffic.set(feed, traffic);
    return traffic;
  }

  async buildBacklog(...feeds: Feed[]): Promise<void> {
    for (const feed of feeds) await this.trafficOf(feed).send(BACKLOG / feeds.length);
  }

  /** Changes the model and applies it. `mutate` returns what it did, for the report. */
  edit(mutate: () => string | Promise<string>): Promise<void> {
    return this.exclusively(async () => {
      this.resource.expectWrite();
      this.journal.note(await mutate());
      this.journal.recordSpec(this.model);
      const acceptedIds = this.journal.acceptances.flatMap(({ id }) => id ?? []);
      await this.resource.apply(specOf(this.model, this.environment.python), acceptedIds);
    });
  }

  /** Whether every event type of the feed reads what the spec says. Where status does not tell, green must do. */
  isInForce(feed: Feed): boolean {
    return feed.eventTypes.every((eventType) => {
      const reads = this.resource.status?.eventTypes?.find(({ name }) => name === eventType.name)?.reads;
      if (!reads) return this.resource.green;
      return (
        reads.cluster === this.model.cluster.id &&
        reads.group === groupOf(this.model, eventType) &&
        reads.ordering === eventType.ordering &&
        reads.key === keyOf(feed, eventType) &&
        reads.topics.length === feed.topics.length &&
        feed.topics.every(({ name }) => reads.topics.includes(name))
      );
    });
  }

  async until(what: string, isMet: () => boolean | Promise<boolean>, everyMs = 200): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS;
    while (!this.#stopped && !(await isMet())) {
      if (Date.now() > deadline) throw new Stuck(`waited ${PATIENCE_MS / 1000} s for ${what}`);
      await sleep(everyMs);
    }
  }

  untilInForce(feed: Feed): Promise<void> {
    const isMet = () => this.isInForce(feed) && this.trafficOf(feed).manner !== 'late';
    return this.until(`the edits of ${feed.eventTypes[0].name} to be in force`, isMet);
  }

  /** Lets the rest of a change run beside the next changes. */
  followUp(task: () => Promise<void>): void {
    this.#followUps.push(task().catch((error: unknown) => this.errors.push(error)));
  }

  async finishFollowUps(): Promise<void> {
    await Promise.all(this.#followUps);
  }

  /** Repeats a task until the round stops. */
  every(ms: number, task: () => Promise<void>): void {
    const loop = async () => {
      while (!this.#stopped) {
        await task();
        await sleep(ms);
      }
    };
    this.#loops.push(loop().catch((error: unknown) => this.errors.push(error)));
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([...this.#loops, ...this.#followUps]);
    await Promise.all([...this.#traffic.values()].map((traffic) => traffic.disconnect()));
    await this.resource.close();
  }

  /** The output of each pod that the round has had. */
  podLogs(): string[] {
    const { nodes } = this.environment.sandbox;
    const { namespace } = this.model;
    const pods = nodes.lifetimes().flatMap((run) => (run.namespace === namespace ? [run.pod] : []));
    return [...new Set(pods)].map((pod) => nodes.logs(namespace, pod));
  }

  history(settled: boolean): History {
    const events = this.podLogs()
      .flatMap((log) => log.match(/^\{"at":.*\}$/gm) ?? [])
      .map((line) => JSON.parse(line) as ConsumerEvent)
      .sort((one, other) => one.at - other.at);
    const { sent, readers, replays, causes, acceptances } = this.journal;
    return { sent, events, readers, replays, causes, acceptances, statuses: this.resource.samples, settled };
  }
}
