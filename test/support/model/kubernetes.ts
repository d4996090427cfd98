/** A model of the API server, the workload controllers and the kubelet. Stored objects are replaced, never changed. */
import { isDeepStrictEqual } from 'node:util';

export class Conflict extends Error {}

const revisionOf = ({ metadata }) => metadata.annotations['orderedconsumers.io/revision'];
const leaving = ({ metadata }) => 'deletionTimestamp' in metadata;

export class KubernetesModel {
  children = [];
  pods = [];
  #serial = 0;
  #kafka;

  constructor(kafka) {
    this.#kafka = kafka;
  }

  Create({ child }) {
    const taken = this.children.some(
      ({ kind, metadata }) => kind === child.kind && metadata.name === child.metadata.name,
    );
    if (taken) throw new Conflict();
    return this.#store(undefined, { ...child, metadata: { ...child.metadata, uid: `uid-${++this.#serial}` } });
  }

  Update({ child, observed }) {
    if (!this.children.includes(observed)) throw new Conflict();
    return this.#store(observed, { ...child, metadata: { ...observed.metadata, ...child.metadata } });
  }

  Adopt({ observed }, ownerReferences) {
    this.Update({ observed, child: { ...observed, metadata: { ownerReferences } } });
  }

  Scale({ observed, replicas }, byHand = false) {
    const annotations = {
      ...observed.metadata.annotations,
      ...(!byHand && { 'orderedconsumers.io/replicas': String(replicas) }),
    };
    this.Update({ observed, child: { ...observed, metadata: { annotations }, spec: { ...observed.spec, replicas } } });
  }

  Delete({ observed }) {
    const present = this.children.find(({ metadata }) => metadata.uid === observed.metadata.uid);
    if (present)
      this.#store(present, present.spec && { ...present, metadata: { ...present.metadata, deletionTimestamp: 'now' } });
  }

  DeletePod({ observed }) {
    this.#changePod(observed, { metadata: { ...observed.metadata, deletionTimestamp: 'now' } });
  }

  /** What can happen next by itself. */
  events() {
    const ofPod = (pod) => {
      if (leaving(pod)) return [() => this.#end(pod)];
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
      ...surplus.map((observed) => () => this.DeletePod({ observed })),
      ...(creates ? [() => this.#createPod(workload, kind === 'StatefulSet' ? first : `pod-${this.#serial}`)] : []),
    ];
  }

  #createPod({ metadata, spec: { template } }, name) {
    const meta = { ...template.metadata, name, uid: `uid-${++this.#serial}` };
    this.pods = [
      ...this.pods,
      { kind: 'Pod', owner: metadata.uid, metadata: meta, spec: template.spec, status: { phase: 'Pending' } },
    ];
  }

  #start(pod) {
    const containerStatuses = [{ name: 'consumer', restartCount: 0, state: { running: {} } }];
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
    this.pods = this.pods.map((it) => (it === pod ? { ...pod, ...fields } : it));
  }

  #store(before, after) {
    const generation = (before?.metadata.generation ?? 0) + Number(!isDeepStrictEqual(before?.spec, after?.spec));
    const stored = after && {
      ...after,
      metadata: { ...after.metadata, generation },
      status: { observedGeneration: generation },
    };
    this.children = [...this.children.filter((it) => it !== before), ...(stored ? [stored] : [])];
    return stored;
  }
}
