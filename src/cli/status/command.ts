/** `kubectl ocg status`: gathers what Kubernetes and the broker know of each resource. */
import type { Pod } from '../../api/kubernetes.ts';
import { GROUP_LABEL } from '../../api/names.ts';
import { groupIdOf, keyOf, topicsOf, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import { driverOf } from '../../drivers/index.ts';
import type { AdminClient } from '../../model/admin-client.ts';
import { labelledKey } from '../../observe/index-keys.ts';
import type { Choice } from '../kubectl.ts';
import { Exit } from '../outcome.ts';
import { reportOnEach, type Session } from '../session.ts';
import { tree } from '../text.ts';
import { branchOf } from './tree.ts';
import { viewOf, type Reading } from './view.ts';

async function read(broker: AdminClient, resource: Resource, eventType: EventTypeSpec): Promise<Reading> {
  const [groupId, names] = [groupIdOf(resource, eventType), topicsOf(eventType)];
  const found = await Promise.all(names.map((name) => broker.topic(name)));
  const existing = names.filter((_, at) => found[at]);
  const [{ members }, { topics }, deliveries] = await Promise.all([
    broker.group(groupId, existing),
    broker.progress(groupId, existing, driverOf(resource.spec).readsCommitted(resource.spec)),
    broker.model === 'Subscriptions' ? broker.deliveries(groupId, existing) : undefined,
  ]);
  const partitions = topics.flatMap(({ name: topic, positions }) =>
    positions.map((it, partition) => ({ topic, partition, behind: it && it.end - it.read })),
  );
  return { members, partitions, deliveries };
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
