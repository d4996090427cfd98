/** `kubectl ocg status`: gathers what Kubernetes and the broker know of each resource. */
import type { Pod } from '../../api/kubernetes.ts';
import { GROUP_LABEL } from '../../api/names.ts';
import { groupIdOf, keyOf, topicsOf, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import type { Broker } from '../../brokers/broker.ts';
import { labelledKey } from '../../controller/index-keys.ts';
import { readsCommitted } from '../../plan/client-config.ts';
import { positionOf } from '../../scaling/sample.ts';
import type { Choice } from '../kubectl.ts';
import { Exit } from '../outcome.ts';
import { reportOnEach, type Session } from '../session.ts';
import { tree } from '../text.ts';
import { branchOf } from './tree.ts';
import { viewOf, type Reading } from './view.ts';

async function read(broker: Broker, resource: Resource, eventType: EventTypeSpec): Promise<Reading> {
  const groupId = groupIdOf(resource, eventType);
  const [{ members }, committed] = await Promise.all([broker.group(groupId), broker.committed(groupId)]);
  const ofTopic = async (topic: string) =>
    ((await broker.topic(topic)) ? await broker.bounds(topic) : []).map((bounds, partition) => {
      const position = bounds && positionOf(bounds, committed.get(topic)?.[partition], readsCommitted(resource.spec));
      return { topic, partition, behind: position && position.end - position.read };
    });
  return { members, partitions: (await Promise.all(topicsOf(eventType).map(ofTopic))).flat() };
}

export async function status(session: Session, options: Choice & { broker: boolean }) {
  const { kubectl, brokers } = session;
  const [resources, pods] = await Promise.all([
    kubectl.resources(options),
    kubectl.list<Pod>('pods', { allNamespaces: options.allNamespaces, selector: GROUP_LABEL }),
  ]);
  const podsByResource = Map.groupBy(pods, labelledKey);

  async function readAll(resource: Resource) {
    const broker = await brokers.of(resource);
    const each = resource.spec.eventTypes.map(async (it) => [it.name, await read(broker, resource, it)] as const);
    return { readings: new Map(await Promise.all(each)) };
  }

  return reportOnEach(session, resources, keyOf, async (resource) => {
    const live = options.broker
      ? await readAll(resource).catch((error: unknown) => ({ brokerError: brokers.excuse(error) }))
      : {};
    const view = viewOf(resource, podsByResource.get(keyOf(resource)) ?? [], live);
    return { data: view, lines: tree(branchOf(view)), exit: view.healthy ? Exit.fine : Exit.findings };
  });
}
