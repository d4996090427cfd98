/** Short ways to tell one story on the planner's model. */
import { partitionFor } from '../../../src/api/partitioner.ts';
import { podOf } from '../manifests.ts';
import { World } from './world.ts';

const KEYS = Array.from({ length: 200 }, (_, index) => `k${index}`);

export const moves = (key, from, to) => partitionFor(key, from) !== partitionFor(key, to);
export const keyThat = (matches) => KEYS.find(matches);

export class Scenario extends World {
  #sent = 0;

  constructor() {
    super();
    this.kafka.sessionsExpire = true;
  }

  /** Applies a spec whose topics have 4 partitions unless `fields` lists others. */
  edit(eventTypes, fields = {}) {
    const topics = ['t', 'u', 'v'].map((name) => ({ name, partitions: 4 }));
    this.apply({ topics, eventTypes, template: podOf({ image: 'one' }), ...fields });
    return this;
  }

  /** One reconcile, in which no pod does anything. */
  look() {
    this.refresh('children');
    this.refresh('pods');
    this.reconcile();
    return this;
  }

  /** Records are numbered from 1. */
  send(topic, key, count, type = undefined) {
    for (let index = 0; index < count; index++) this.kafka.append(topic, { key, type, number: ++this.#sent });
    return this;
  }

  /** Accepts the first id that the Ready condition offers. */
  accept() {
    const [id] = this.resource.status.conditions[0].message.match(/(?<=accept-data-loss=)[\w-]+/);
    this.resource.metadata.annotations = { 'orderedconsumers.io/accept-data-loss': id };
    return this;
  }

  /** From now on, the spec's address leads to another cluster with the same topics. */
  changeCluster() {
    const view = this.kafka.view.bind(this.kafka);
    this.kafka.view = (...args) => {
      const seen = view(...args);
      return { ...seen, cluster: { ...seen.cluster, id: 'other' } };
    };
    return this;
  }

  /** Stands in for the Deployment of event type `name`, whose size then follows the operator. */
  ownWorkload(name, replicas) {
    this.overrides.targets = new Map([[name, { value: { replicas, ready: replicas, existing: replicas } }]]);
    this.kube.ScaleTarget = (action) => this.ownWorkload(name, action.replicas);
    this.kube.NoteSleep = ({ child }) => void (this.overrides.scaledToZeroMarkers = [child]);
    this.kube.Delete = () => void (this.overrides.scaledToZeroMarkers = []);
    return this;
  }

  /** The reason of the Ready condition. */
  get reason() {
    return this.resource.status.conditions.find(({ type }) => type === 'Ready').reason;
  }

  handledBy(group = undefined) {
    const own = this.kafka.handled.filter(({ groupId }) => group === undefined || groupId === group);
    return own.map(({ record }) => record.number);
  }
}
