/** A `World` with short ways to edit the resource, to produce records, and to see what came of it. */
import { partitionFor } from '../../../src/api/partitioner.ts';
import { podOf } from '../manifests.ts';
import { World } from './world.ts';

const KEYS = Array.from({ length: 200 }, (_, index) => `k${index}`);

export const moves = (key, from, to) => partitionFor(key, from) !== partitionFor(key, to);
export const keyThat = (matches) => KEYS.find(matches);

/** These fields of a spec lead to another cluster, which has the same topics. */
export const OTHER_CLUSTER = { kafka: { bootstrapServers: 'other:9092' } };

export class Scenario extends World {
  #sent = 0;

  constructor(kafka = undefined) {
    super(kafka);
    this.kafka.sessionsExpire = true;
    this.kafka.clusterIdsByAddress.set(OTHER_CLUSTER.kafka.bootstrapServers, 'other');
  }

  /** Applies a spec whose topics have 4 partitions unless `fields` lists others. */
  edit(eventTypes, fields = {}) {
    const topics = ['t', 'u', 'v'].map((name) => ({ name, partitions: 4 }));
    this.apply({ topics, eventTypes, template: podOf({ image: 'one' }), ...fields });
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
    this.acceptDataLoss([id]);
    return this;
  }

  /** Adds a Deployment of the user's, for a `scaleTargetRef` to name. */
  ownWorkload(name, replicas) {
    this.kube.targets.set(name, replicas);
    return this;
  }

  /** The reason of the Ready condition. */
  get reason() {
    return this.resource.status.conditions.find(({ type }) => type === 'Ready').reason;
  }

  async settledReason() {
    await this.settle();
    return this.reason;
  }

  handledBy(group = undefined) {
    const own = this.kafka.handled.filter(({ groupId }) => group === undefined || groupId === group);
    return own.map(({ record }) => record.number);
  }
}
