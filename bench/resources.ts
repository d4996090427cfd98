import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Resource } from '../src/api/resource.ts';

const COLLECTION = '/apis/orderedconsumers.io/v1alpha1/namespaces/default/orderedconsumergroups';

/** Without a command, the sandbox runs no process. */
export const podRunning = (command?: string[], env: Record<string, string> = {}) => ({
  spec: {
    containers: [
      {
        name: 'consumer',
        image: 'example.com/app:1',
        command,
        env: Object.entries(env).map(([name, value]) => ({ name, value })),
      },
    ],
  },
});

export function applyResource({ api, kafka }: Sandbox, name: string, spec: object): Promise<unknown> {
  return api.apply(`${COLLECTION}/${name}`, {
    apiVersion: 'orderedconsumers.io/v1alpha1',
    kind: 'OrderedConsumerGroup',
    metadata: { name },
    spec: {
      kafka: { bootstrapServers: kafka.bootstrap },
      template: podRunning(),
      minReadySeconds: 0,
      ...spec,
    },
  });
}

export const statusOf = async ({ api }: Sandbox, name: string) =>
  (await api.get<Resource>(`${COLLECTION}/${name}`))?.status;

/** One PerKey event type on a topic of its own. No scheduler has this name, so its pods stay pending. */
export function applyPending(
  sandbox: Sandbox,
  name: string,
  partitions: number,
  minReplicas: number,
): Promise<unknown> {
  return applyResource(sandbox, name, {
    topics: [{ name, partitions, replicationFactor: sandbox.kafka.brokers.length }],
    eventTypes: [{ name: 'work', topic: name, ordering: 'PerKey', scaling: { minReplicas } }],
    template: { spec: { ...podRunning().spec, schedulerName: 'none' } },
  });
}

/** Its address is in a Secret of its own, and its group has its name. With `ownWorkload`, it scales a Deployment of the user's. */
export async function applyFleetMember(sandbox: Sandbox, name: string, partitions: number, ownWorkload: boolean) {
  const { api, kafka } = sandbox;
  const template = { metadata: { labels: { app: name } }, spec: { ...podRunning().spec, schedulerName: 'none' } };
  await api.create('/api/v1/namespaces/default/secrets', {
    metadata: { name },
    stringData: { bootstrapServers: kafka.bootstrap },
  });
  if (ownWorkload) {
    const spec = { selector: { matchLabels: { app: name } }, template };
    await api.create('/apis/apps/v1/namespaces/default/deployments', { metadata: { name }, spec });
  }
  const workload = ownWorkload ? { scaleTargetRef: { name } } : { template };
  await applyResource(sandbox, name, {
    kafka: { bootstrapServersFrom: { secretName: name } },
    topics: [{ name, partitions, replicationFactor: kafka.brokers.length }],
    eventTypes: [{ name: 'work', topic: name, ordering: 'PerKey', groupId: name, ...workload }],
  });
}
