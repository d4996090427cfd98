/**
 * Runs the operator's real `reconcile` against the models of Kubernetes and Kafka, and checks the guarantees after every
 * write and every event.
 *
 * The operator's writes wait in a queue, from which the world takes one at a time. So a test decides in which order
 * concurrent tasks write, what happens in between, and after which write the operator crashes.
 */
import assert from 'node:assert/strict';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { CHECKPOINT_LABEL } from '../../../src/api/names.ts';
import { keyOf } from '../../../src/api/resource.ts';
import { inquiryConnectionsFor, observe } from '../../../src/controller/observe.ts';
import { reconcile } from '../../../src/controller/reconcile.ts';
import { KubeError } from '../../../src/kube/error.ts';
import { BrokerError } from '../../../src/model/broker-error.ts';
import { withReplies } from '../../../src/observe/inquire.ts';
import { plan } from '../../../src/plan/plan.ts';
import { resourceOf } from '../resource.ts';
import { contextOver } from './context.ts';
import { checkState, checkWrite } from './guarantees.ts';
import { KafkaModel } from './kafka.ts';
import { KubernetesModel } from './kubernetes.ts';

/** `settle` lets time pass for a reconcile that is due within this time. */
const MAX_WAIT_MS = 20_000;
/** Some states are looked at again for ever, so `settle` lets no more time pass after this many rounds. */
const MAX_WAITING_ROUNDS = 40;
const MAX_ROUNDS = 100;
/** A write that is refused is tried again for ever, so `settle` waits for only this many attempts in a row. */
const MAX_RETRIES = 4;
const QUIET_ROUNDS = 2;

export const isCheckpoint = ({ metadata }) => metadata.labels?.[CHECKPOINT_LABEL] !== undefined;

/** Status and the checkpoint record what a reconcile has found. Every other write carries out its plan. */
const carriesOutPlan = (write) => write.do !== 'PatchStatus' && !(write.object && isCheckpoint(write.object));

export class World {
  /** What the lag sampler recommends, by event type. Without this, it recommends one pod while records wait. */
  recommendations;
  /** Whether someone other than the operator may have moved offsets, which the operator may then put back. */
  tampered = false;
  /** The delay that the last reconcile asked for before the next. */
  requeueAfterMs = Infinity;
  /** The `ControllerContext` of the present operator process. */
  context;
  #queuedWrites;
  #refusals = 0;

  constructor(kafka = new KafkaModel()) {
    this.kafka = kafka;
    this.kube = new KubernetesModel(kafka);
    this.kube.storeResource(resourceOf());
    this.crash();
  }

  get resource() {
    return this.kube.resource;
  }

  get checkpoint() {
    return this.kube.children.find(isCheckpoint);
  }

  /** Whether a condition is true. */
  holds(type) {
    return this.resource.status.conditions.find((it) => it.type === type).status === 'True';
  }

  apply(spec) {
    const { generation, uid, annotations } = this.resource.metadata;
    const metadata = { generation: generation + 1, uid, annotations };
    this.kube.storeResource({ ...resourceOf(spec, metadata), status: this.resource.status });
  }

  acceptDataLoss(ids) {
    this.annotate('accept-data-loss', ids.join());
  }

  annotate(name, value) {
    const annotations = { ...this.resource.metadata.annotations, [`orderedconsumers.io/${name}`]: value };
    this.kube.storeResource({ ...this.resource, metadata: { ...this.resource.metadata, annotations } });
  }

  /** Someone else writes the resource, so a reconcile that is under way cannot store its status. */
  touch() {
    this.kube.storeResource(this.resource);
  }

  /** The resource comes back with a new UID and no status. Its children are left without an owner, or else are collected. */
  restore(keepsChildren) {
    const metadata = { ...this.resource.metadata, uid: `${this.resource.metadata.uid}+` };
    this.kube.storeResource({ ...this.resource, metadata, status: { observedGeneration: -1 } });
    for (const child of this.kube.children.filter((it) => it.metadata.ownerReferences)) {
      if (keepsChildren) this.kube.merge(child, { metadata: { ownerReferences: null } });
      else this.kube.delete(child, { propagationPolicy: child.spec ? 'Foreground' : 'Background' });
    }
    this.crash();
  }

  scaleByHand(choice, replicas) {
    const workloads = this.kube.children.filter(({ spec }) => spec);
    if (workloads.length > 0) this.kube.merge(workloads[choice % workloads.length], { spec: { replicas } });
  }

  /** Lets one thing happen in Kubernetes or Kafka. Returns false if nothing can. */
  advance(choice = 0) {
    const events = [...this.kube.events(), ...this.kafka.events()];
    events[choice % events.length]?.();
    checkState(this);
    return events.length > 0;
  }

  /** The watches of `children` or of `pods`, or both, catch up. They skip all that happened in between. */
  refresh(which = undefined) {
    for (const list of which ? [which] : ['children', 'pods']) this.context.cache.catchUp(list);
  }

  /** A new operator process takes over. The writes that the old one had yet to make are never made. */
  crash() {
    const queue = [];
    this.#queuedWrites = queue;
    this.context = contextOver(this, (write, perform) => {
      const reply = Promise.withResolvers();
      queue.push({ write, perform, reply });
      return reply.promise;
    });
  }

  /** What the operator would observe now. */
  observe() {
    const { cache } = this.context;
    cache.catchUp('resources');
    return observe(this.context, cache.resource(keyOf(this.resource)));
  }

  /** Runs the planner, or another decision, on an observation, with the answers to its inquiries. It writes nothing. */
  decide(observed, decision = plan) {
    return withReplies(observed, inquiryConnectionsFor(this.context, observed.resource), () => decision(observed));
  }

  /**
   * Runs one reconcile, and resolves to the writes that succeeded, except those of status and of the checkpoint.
   *
   * - `crashAfter`: the operator crashes once this many writes of any kind have succeeded.
   * - `meanwhile`: for each write in turn, the steps that the world takes just before it, as `[method, ...arguments]`.
   * - `order`: which of the queued writes comes next, as indexes that are used in rotation. So `[-1]` reverses the tasks.
   * - `watchesKeepUp`: the caches catch up after every write. Otherwise they see only the operator's own, except deletions.
   */
  async reconcile({ crashAfter = Infinity, meanwhile = [], order = [0], watchesKeepUp = false } = {}) {
    const queue = this.#queuedWrites;
    const done = [];
    this.context.cache.catchUp('resources');
    const ended = Promise.allSettled([reconcile(this.context, keyOf(this.resource))]);
    for (let turn = 0; ; turn++) {
      // The fakes do no I/O, so after this every task has either ended or queued its next write.
      await setImmediate();
      if (queue.length === 0) break;
      for (const [method, ...args] of meanwhile[turn] ?? []) this[method](...args);
      const [next] = queue.splice(order[turn % order.length] % queue.length, 1);
      if (this.#perform(next)) done.push(next.write);
      if (watchesKeepUp) this.refresh();
      if (done.length >= crashAfter) {
        this.crash();
        return done.filter(carriesOutPlan);
      }
    }
    const [result] = await ended;
    if (result.status === 'rejected') throw result.reason;
    this.requeueAfterMs = result.value;
    return done.filter(carriesOutPlan);
  }

  /** Returns false if the server refuses the write. */
  #perform({ write, perform, reply }) {
    checkWrite(this, write);
    try {
      reply.resolve(perform());
    } catch (error) {
      if (!(error instanceof KubeError || error instanceof BrokerError)) throw error;
      reply.reject(error);
      this.#refusals += 1;
      return false;
    }
    checkState(this);
    return true;
  }

  /** Runs one reconcile with fresh caches, during which no pod does anything. */
  look() {
    this.refresh();
    return this.reconcile({ watchesKeepUp: true });
  }

  /** Runs without faults until nothing is left to do. */
  async settle() {
    let writes = [];
    let quietRounds = 0;
    let retries = 0;
    for (let round = 0; quietRounds < QUIET_ROUNDS; round++) {
      const before = this.resource.status;
      if (round >= MAX_ROUNDS) {
        assert.fail(`it never settles: ${JSON.stringify([writes.map((it) => it.do), before.conditions?.[0]])}`);
      }
      let busy = false;
      while (this.advance()) busy = true;
      const refusals = this.#refusals;
      writes = await this.look();
      const wrote = writes.length > 0 || !isDeepStrictEqual(before, this.resource.status);
      retries = this.#refusals > refusals && !wrote ? retries + 1 : 0;
      const waits = this.requeueAfterMs <= MAX_WAIT_MS && round < MAX_WAITING_ROUNDS && retries <= MAX_RETRIES;
      if (waits && !wrote) this.kafka.now += this.requeueAfterMs;
      quietRounds = wrote || busy || waits ? 0 : quietRounds + 1;
    }
    return this;
  }
}
