/** Runs the real planner against the models, and checks the promises after every write and every event. */
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { allVersions, followedTopics, groupIdOf, topicsOf } from '../../../src/api/resource.ts';
import { ReconcileStates } from '../../../src/controller/reconcile-states.ts';
import { driverOf } from '../../../src/drivers/index.ts';
import { stalled } from '../../../src/model/finding.ts';
import { Inquiries } from '../../../src/model/inquiries.ts';
import { belongsTo } from '../../../src/plan/adoption.ts';
import { checkpointFor, withRecoveredStatus } from '../../../src/plan/checkpoint.ts';
import { childMeta, eventTypeOf } from '../../../src/plan/children/naming.ts';
import { appliedMark, chosenReplicas } from '../../../src/plan/children/workload.ts';
import { claimOf } from '../../../src/plan/claim.ts';
import { plan } from '../../../src/plan/plan.ts';
import { statusOf } from '../../../src/plan/status.ts';
import { resourceOf } from '../resource.ts';
import { KafkaModel, Refusal } from './kafka.ts';
import { Conflict, KubernetesModel } from './kubernetes.ts';

/** Settling waits for timers that are due within this time. */
const PATIENCE_MS = 20_000;
const IDLE = { replicas: 0, why: 'idle', state: { reason: 'KeepingUp', message: '' }, lag: 0, lagSeconds: 0 };

export class World {
  kafka = new KafkaModel();
  kube = new KubernetesModel(this.kafka);
  resource = resourceOf();
  /** Laid over each observation. */
  overrides = {};
  checkpoint;
  /** Whether someone other than the operator may have moved offsets, which it may then put back. */
  tampered = false;
  #reviewAt = Infinity;
  #memories = new ReconcileStates();
  #cache = { children: [], pods: [] };

  apply(spec) {
    const { generation, uid, annotations } = this.resource.metadata;
    const metadata = { generation: generation + 1, uid, annotations };
    this.resource = { ...resourceOf(spec, metadata), status: this.resource.status };
  }

  /** The resource comes back with a new UID and no status. Its children are left without an owner, or else are collected. */
  restore(keepsChildren) {
    const { metadata } = this.resource;
    const uid = `${metadata.uid}+`;
    this.resource = { ...this.resource, metadata: { ...metadata, uid }, status: { observedGeneration: -1 } };
    for (const observed of this.kube.children) {
      if (keepsChildren) this.kube.Adopt({ observed }, undefined);
      else this.kube.Delete({ observed });
    }
    this.crash();
  }

  /** The watch of pods or of children catches up, skipping all that happened in between. */
  refresh(cache) {
    this.#cache[cache] = this.kube[cache];
  }

  crash() {
    this.#memories = new ReconcileStates();
    this.#cache = { children: this.kube.children, pods: this.kube.pods };
  }

  /** Lets one thing happen in Kubernetes or Kafka. False if nothing can. */
  advance(choice = 0) {
    const events = [...this.kube.events(), ...this.kafka.events()];
    events[choice % events.length]?.();
    this.#check();
    return events.length > 0;
  }

  scaleByHand(choice, replicas) {
    const workloads = this.kube.children.filter(({ spec }) => spec);
    if (workloads.length > 0) this.kube.Scale({ observed: workloads[choice % workloads.length], replicas }, true);
  }

  observe() {
    const { pods } = this.#cache;
    const children = this.#cache.children.filter((it) => belongsTo(this.resource, it));
    const resource = withRecoveredStatus(this.resource, this.checkpoint, children);
    const groupIds = allVersions(resource.spec).map((it) => groupIdOf(resource, it));
    const adviceFor = (eventType) => {
      const [from] = children.filter((it) => it.spec && eventTypeOf(it) === eventType.name).map(chosenReplicas);
      const groupId = groupIdOf(resource, eventType);
      const waits = topicsOf(eventType).some((topic) => this.kafka.inquire({ groupId, topic }).records > 0);
      return { ...IDLE, from, replicas: Number(waits) };
    };
    // The model answers at once, where the operator would ask and plan again.
    const inquiries = Object.assign(new Inquiries(), { ask: (it) => ({ known: true, value: this.kafka.inquire(it) }) });
    return {
      now: this.kafka.now,
      resource,
      driver: driverOf(resource.spec),
      broker: { value: this.kafka.view(followedTopics(resource), groupIds) },
      inquiries,
      children,
      pods,
      claimants: [...this.#cache.children, ...pods].filter((it) => groupIds.includes(claimOf(it)?.group)),
      neighbours: [],
      targets: new Map(),
      scaledToZeroMarkers: [],
      autoscalers: new Map(),
      silentNodes: new Map(),
      credentials: { value: {} },
      throttleRate: 1000,
      isTrusted: true,
      memory: this.#memories.of('app'),
      recommendations: new Map(resource.spec.eventTypes.map((it) => [it.name, adviceFor(it)])),
      sampled: new Map(),
      ...this.overrides,
    };
  }

  /** One pass. The world moves on by `meanwhile` between the read and the writes. Gives the writes that succeeded. */
  reconcile({ crashAfter = Infinity, meanwhile = [], reversed = false } = {}) {
    const observed = this.observe();
    const planned = plan(observed);
    this.#memories.update('app', observed, planned);
    for (const choice of meanwhile) this.advance(choice);
    const [done, failures] = [[], []];
    for (const { actions } of reversed ? planned.tasks.toReversed() : planned.tasks) {
      for (const action of actions) {
        if (done.length >= crashAfter) break;
        if (!this.#write(action, failures)) break;
        done.push(action);
      }
    }
    if (done.length >= crashAfter) this.crash();
    else this.#store(statusOf(observed, planned, failures));
    this.#reviewAt = planned.reviewAt;
    return done;
  }

  #store(status) {
    const written = checkpointFor(this.resource, status, this.checkpoint);
    if (written) this.checkpoint = { ...written, metadata: { ...written.metadata, uid: 'checkpoint' } };
    this.resource = { ...this.resource, status };
  }

  /** Runs without faults until nothing is left to do. */
  settle() {
    let last;
    for (let round = 0, quiet = 0; quiet < 3; round++) {
      assert(round < 100, `it never settles: ${JSON.stringify([last, this.resource.status.conditions?.[0]])}`);
      let busy = false;
      while (this.advance()) busy = true;
      this.refresh('children');
      this.refresh('pods');
      const before = this.resource.status;
      last = this.reconcile().map((action) => action.do);
      const wrote = last.length > 0 || !isDeepStrictEqual(before, this.resource.status);
      const waits = this.#reviewAt - this.kafka.now <= PATIENCE_MS && round < 40;
      if (waits && !wrote) this.kafka.now = this.#reviewAt;
      quiet = wrote || busy || waits ? 0 : quiet + 1;
    }
    return this;
  }

  holds(type) {
    return this.resource.status.conditions.find((it) => it.type === type).status === 'True';
  }

  #write(action, failures) {
    const memory = this.#memories.of('app');
    const before = this.kube.children;
    try {
      this.#checkWrite(action);
      const owners = action.do === 'Adopt' ? [childMeta(this.resource, '').ownerReferences] : [];
      const stored = (action.do in this.kafka ? this.kafka : this.kube)[action.do](action, ...owners);
      const revision = action.child?.spec && appliedMark(action.child);
      if (revision) memory.applied.set(stored.metadata.uid, { revision, generation: stored.metadata.generation });
      if (action.mark) memory.kept.set(action.groupId, { mark: action.mark, renewAt: Infinity });
    } catch (error) {
      if (error instanceof Refusal) failures.push({ finding: stalled('BrokerRefused', 'refused') });
      else if (!(error instanceof Conflict)) throw error;
      return false;
    }
    // The cache sees the operator's own writes at once, except deletions.
    const written = action.do === 'Delete' ? [] : this.kube.children.filter((it) => !before.includes(it));
    const replaced = (it) =>
      written.some(({ kind, metadata }) => kind === it.kind && metadata.name === it.metadata.name);
    this.#cache.children = [...this.#cache.children.filter((it) => !replaced(it)), ...written];
    this.#check();
    return true;
  }

  #checkWrite(action) {
    if (action.do === 'Commit' && !this.tampered) {
      const stored = this.kafka.offsets.get(action.groupId);
      const moved = [...action.offsets].some(([topic, list]) =>
        list.some((it, at) => it !== undefined && stored?.get(topic)?.[at] !== undefined),
      );
      assert(!moved, 'an offset that exists is moved');
    }
    if (action.do === 'Grow' && this.kafka.inquire({ topic: action.topic }).written > 0) {
      const { topics, eventTypes } = this.resource.spec;
      const inOrder = eventTypes.some(({ topic, ordering }) => topic === action.topic && ordering !== 'None');
      assert(
        !inOrder || topics.find(({ name }) => name === action.topic).growth === 'Unordered',
        'growth reorders keys',
      );
    }
  }

  #check() {
    const claims = this.kube.pods.filter(({ status }) => status.phase === 'Running').map(claimOf);
    for (const claim of claims.filter(({ alone }) => alone)) {
      const readers = claims.filter(({ group, topics }) => group === claim.group && topics[0] === claim.topics[0]);
      assert.equal(readers.length, 1, 'a Global pod has company');
    }
    for (const { partitions, config } of this.kafka.topics.values()) {
      assert(
        partitions.every(({ inSync }) => inSync.length >= Number(config['min.insync.replicas'] ?? 1)),
        'producers are blocked',
      );
    }
  }
}
