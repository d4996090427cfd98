/** Runs the real planner against the models, and checks the promises after every write and every event. */
import assert from 'node:assert/strict';
import { groupIdOf, topicNames } from '../../../src/api/resource.ts';
import { Memories } from '../../../src/controller/memories.ts';
import { eventTypeOf } from '../../../src/plan/children/naming.ts';
import { appliedMark, chosenReplicas } from '../../../src/plan/children/workload.ts';
import { claimOf } from '../../../src/plan/claim.ts';
import { stalled } from '../../../src/plan/finding.ts';
import { plan } from '../../../src/plan/plan.ts';
import { statusOf } from '../../../src/plan/status.ts';
import { platformOf } from '../../../src/platforms/index.ts';
import { resourceOf } from '../resource.ts';
import { KafkaModel, Refusal } from './kafka.ts';
import { Conflict, KubernetesModel } from './kubernetes.ts';

const IDLE = { replicas: 0, why: 'idle', state: { reason: 'KeepingUp', message: '' }, lag: 0, lagSeconds: 0 };

export class World {
  kafka = new KafkaModel();
  kube = new KubernetesModel(this.kafka);
  resource = resourceOf();
  /** Laid over each observation. */
  overrides = {};
  #memories = new Memories();
  #cache = { children: [], pods: [] };

  apply(spec) {
    const generation = this.resource.metadata.generation + 1;
    this.resource = { ...resourceOf(spec, { generation }), status: this.resource.status };
  }

  /** The watch of pods or of children catches up, skipping all that happened in between. */
  refresh(cache) {
    this.#cache[cache] = this.kube[cache];
  }

  crash() {
    this.#memories = new Memories();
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
    const { resource } = this;
    const { eventTypes } = resource.spec;
    const groupIds = eventTypes.map((it) => groupIdOf(resource, it));
    const { children, pods } = this.#cache;
    const sizeOf = (name) => children.filter((it) => it.spec && eventTypeOf(it) === name).map(chosenReplicas)[0];
    return {
      now: 1e6,
      resource,
      platform: platformOf(resource.spec),
      broker: { value: this.kafka.view(topicNames(resource.spec), groupIds) },
      children,
      pods,
      claimants: [...children, ...pods].filter((it) => groupIds.includes(claimOf(it)?.group)),
      neighbours: [],
      targets: new Map(),
      sleepNotes: [],
      autoscalers: new Map(),
      silentNodes: new Map(),
      credentials: { value: {} },
      throttleRate: 1000,
      memory: this.#memories.of('app'),
      advice: new Map(eventTypes.map(({ name }) => [name, { ...IDLE, from: sizeOf(name) }])),
      ...this.overrides,
    };
  }

  /** One pass. The world moves on by `meanwhile` between the read and the writes. Gives the writes that succeeded. */
  reconcile({ crashAfter = Infinity, meanwhile = [], reversed = false } = {}) {
    const observed = this.observe();
    const planned = plan(observed);
    this.#memories.learn('app', observed, planned);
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
    else this.resource = { ...this.resource, status: statusOf(observed, planned, failures) };
    return done;
  }

  /** Runs without faults until nothing is left to do. */
  settle() {
    for (let round = 0, quiet = 0; quiet < 3; round++) {
      assert(round < 100, 'it never settles');
      let busy = false;
      while (this.advance()) busy = true;
      this.refresh('children');
      this.refresh('pods');
      quiet = this.reconcile().length > 0 || busy ? 0 : quiet + 1;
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
      const stored = (action.do in this.kafka ? this.kafka : this.kube)[action.do](action);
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
    if (action.do === 'Commit') {
      const stored = this.kafka.offsets.get(action.groupId);
      const moved = [...action.offsets].some(([topic, list]) =>
        list.some((it, at) => it !== undefined && stored?.get(topic)?.[at] !== undefined),
      );
      assert(!moved, 'an offset that exists is moved');
    }
    if (action.do === 'Grow' && this.kafka.topics.get(action.topic).end > 0) {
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
