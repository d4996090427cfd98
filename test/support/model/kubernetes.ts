/** A model of the API server, the workload controllers and the kubelet. Stored objects are replaced, never changed. */
import { isDeepStrictEqual } from 'node:util';
import { KubeError } from '../../../src/kube/error.ts';

const revisionOf = ({ metadata }) => metadata.annotations['orderedconsumers.io/revision'];
const leaving = ({ metadata }) => 'deletionTimestamp' in metadata;
const conflict = () => new KubeError(409, 'Conflict', 'the object has been modified');
const notFound = () => new KubeError(404, 'NotFound', 'the object does not exist');

export const isSameObject = (one, other) =>
  one.kind === other.kind &&
  one.metadata.name === other.metadata.name &&
  one.metadata.namespace === other.metadata.namespace;

/** A write that names a UID or a resourceVersion fails unless the stored object has it. */
function checkPreconditions(present, { uid, resourceVersion } = {}) {
  if (uid !== undefined && uid !== present?.metadata.uid) throw conflict();
  if (resourceVersion !== undefined && resourceVersion !== present?.metadata.resourceVersion) throw conflict();
}

/** A JSON merge patch: objects are merged, a null removes its key, and any other value replaces the stored one. */
function merged(stored, patch) {
  if (typeof patch !== 'object' || Array.isArray(patch)) return patch;
  const result = { ...stored };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = merged(result[key], value);
  }
  return result;
}

export class KubernetesModel {
  /** The OrderedConsumerGroups. The first is the one that is reconciled. */
  resources = [];
  /** The workloads, ConfigMaps and Secrets. */
  children = [];
  pods = [];
  /** The size of each workload that the user owns, by name. Their pods are ready at once. */
  targets = new Map();
  #serial = 0;
  #version = 0;
  #kafka;

  constructor(kafka) {
    this.#kafka = kafka;
  }

  get resource() {
    return this.resources[0];
  }

  storeResource(resource) {
    this.resources = [this.#withNewVersion(resource), ...this.resources.slice(1)];
    return this.resource;
  }

  addNeighbour(resource) {
    this.resources = [...this.resources, resource];
  }

  /** A JSON patch of the status subresource. */
  patchResource(operations) {
    const valueAt = (wanted) => operations.find(({ path }) => path === wanted)?.value;
    checkPreconditions(this.resource, { resourceVersion: valueAt('/metadata/resourceVersion') });
    return this.storeResource({ ...this.resource, status: valueAt('/status') });
  }

  find(object) {
    return (object.kind === 'Pod' ? this.pods : this.children).find((it) => isSameObject(it, object));
  }

  /** A server-side apply by the only manager. It creates the object, or takes over whatever has its name. */
  apply(object) {
    const present = this.find(object);
    checkPreconditions(present, object.metadata);
    const metadata = { ...(present?.metadata ?? { uid: `uid-${++this.#serial}` }), ...object.metadata };
    return this.#store(present, { ...object, metadata });
  }

  merge(object, patch) {
    const present = this.find(object);
    if (!present) throw notFound();
    checkPreconditions(present, patch.metadata);
    return this.#store(present, merged(present, patch));
  }

  /** Succeeds if the object has already gone, as the client's `delete` does. */
  delete(object, options = {}) {
    const present = this.find(object);
    if (!present) return;
    checkPreconditions(present, options);
    if (present.kind === 'Pod') this.#deletePod(present);
    else if (options.propagationPolicy === 'Foreground')
      this.merge(present, { metadata: { deletionTimestamp: 'now' } });
    else this.#store(present, undefined);
  }

  #deletePod(pod) {
    this.#changePod(pod, { metadata: { ...pod.metadata, deletionTimestamp: 'now' } });
  }

  /** The pod's process exits as soon as it has started, and a new one runs. The group keeps the old member. */
  restartContainer(pod) {
    const containerStatuses = pod.status.containerStatuses.map((it) => ({
      ...it,
      restartCount: it.restartCount + 1,
      state: this.#running(),
      lastState: { terminated: { startedAt: new Date(this.#kafka.now).toISOString() } },
    }));
    this.#changePod(pod, { status: { ...pod.status, containerStatuses } });
  }

  /** What can happen next by itself. */
  events() {
    const ofPod = (pod) => {
      if (leaving(pod)) return [() => this.#end(pod)];
      const hasOwner = this.children.some(({ metadata }) => metadata.uid === pod.owner);
      if (!hasOwner) return [() => this.#deletePod(pod)];
      return pod.status.phase === 'Pending' && pod.spec.containers[0].image !== 'bad' ? [() => this.#start(pod)] : [];
    };
    return [
      ...this.children.filter(({ spec }) => spec).flatMap((it) => this.#control(it)),
      ...this.pods.flatMap(ofPod),
    ];
  }

  #control(workload) {
    const { kind, metadata, spec } = workload;
    const own = this.pods.filter(({ owner }) => owner === metadata.uid);
    if (leaving(workload) && own.length === 0) return [() => this.#store(workload, undefined)];
    const staying = own.filter((pod) => !leaving(pod));
    const current = staying.filter((pod) => revisionOf(pod) === revisionOf(spec.template));
    // As in Kubernetes 1.35, a StatefulSet does not replace a pod that was never ready.
    const outdated = staying.filter(
      (pod) => !current.includes(pod) && (kind === 'Deployment' || pod.status.phase === 'Running'),
    );
    const surplus = leaving(workload) || spec.replicas === 0 ? staying : [...outdated, ...current.slice(spec.replicas)];
    // The admission policy allows a StatefulSet its first pod only. A Deployment does not wait for old pods to end.
    const first = `${metadata.name}-0`;
    const room = kind === 'StatefulSet' ? !this.pods.some((pod) => pod.metadata.name === first) : true;
    const creates = !leaving(workload) && room && current.length < spec.replicas;
    return [
      ...surplus.map((pod) => () => this.#deletePod(pod)),
      ...(creates ? [() => this.#createPod(workload, kind === 'StatefulSet' ? first : `pod-${this.#serial}`)] : []),
    ];
  }

  #createPod({ metadata, spec: { template } }, name) {
    const meta = { ...template.metadata, namespace: metadata.namespace, name, uid: `uid-${++this.#serial}` };
    const pod = { kind: 'Pod', owner: metadata.uid, metadata: meta, spec: template.spec, status: { phase: 'Pending' } };
    this.pods = [...this.pods, this.#withNewVersion(pod)];
  }

  #running() {
    return { running: { startedAt: new Date(this.#kafka.now).toISOString() } };
  }

  #start(pod) {
    const containerStatuses = [{ name: 'consumer', restartCount: 0, state: this.#running() }];
    this.#changePod(pod, {
      status: { phase: 'Running', containerStatuses, conditions: [{ type: 'Ready', status: 'True' }] },
    });
    const env = Object.fromEntries(pod.spec.containers[0].env.map(({ name, value }) => [name, value]));
    const { OCG_GROUP_ID: groupId, OCG_GROUP_INSTANCE_ID: instanceId, OCG_TOPIC: topics } = env;
    this.#kafka.members = [
      ...this.#kafka.members.filter((it) => !instanceId || it.instanceId !== instanceId),
      {
        id: pod.metadata.uid,
        pod: pod.metadata.uid,
        groupId,
        instanceId,
        clientId: 'app',
        host: 'host',
        topics: topics.split(','),
        assignment: topics.split(',').map((topic) => ({ topic, partitions: [0] })),
        alive: true,
      },
    ];
  }

  /** A static member stays behind. */
  #end(pod) {
    this.pods = this.pods.filter((it) => it !== pod);
    this.#kafka.members = this.#kafka.members
      .filter((it) => it.pod !== pod.metadata.uid || it.instanceId)
      .map((it) => (it.pod === pod.metadata.uid ? { ...it, alive: false } : it));
  }

  #changePod(pod, fields) {
    this.pods = this.pods.map((it) => (it === pod ? this.#withNewVersion({ ...pod, ...fields }) : it));
  }

  #withNewVersion(object) {
    return { ...object, metadata: { ...object.metadata, resourceVersion: String(++this.#version) } };
  }

  /** Without `after`, the object is removed. */
  #store(before, after) {
    const others = this.children.filter((it) => it !== before);
    if (!after) {
      this.children = others;
      return undefined;
    }
    const previous = before?.metadata.generation ?? 0;
    const generation = isDeepStrictEqual(before?.spec, after.spec) ? previous : previous + 1;
    const metadata = { ...after.metadata, generation };
    const stored = this.#withNewVersion({ ...after, metadata, status: { observedGeneration: generation } });
    this.children = [...others, stored];
    return stored;
  }
}
