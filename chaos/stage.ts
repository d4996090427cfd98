/** What the faults are aimed at: an event type of each kind. */
import type { Sandbox } from '../sandbox/sandbox.ts';
import { eventually } from '../sandbox/wait.ts';
import type { Silence } from './check-failover.ts';
import type { Ending } from './leaders.ts';
import { OUTPUTS } from './outputs.ts';

export const EVENT_TYPE_LABEL = 'orderedconsumers.io/event-type';

/**
 * `login` is Global on librdkafka under KIP-848, and `ledger` Global and classic with `failoverAfter`. On the library, `audit` is
 * Global and `view` PerKey. These print what they process. `order` is PerKey, and writes to other topics in transactions.
 */
export const EVENT_TYPES = ['login', 'ledger', 'audit', 'view'] as const;
export const ALL_EVENT_TYPES = [...EVENT_TYPES, 'order'] as const;

/** What the schedule edits. */
export interface Knobs {
  version: number;
  minReplicas: number;
  replicationFactor: number;
  paused: boolean;
}

export interface Stage {
  sandbox: Sandbox;
  namespace: string;
  /** Runs `login` as people do today, as a plain Deployment with `Recreate`. The checker must catch that. */
  plain: boolean;
  knobs: Knobs;
  began: number;
  /** When each node fell silent. */
  silences: Silence[];
  /** When the API server was down. */
  outages: { from: number; to: number }[];
  takeOvers: { ending: Ending; from: number; seconds: number }[];
}

export const pathOf = ({ namespace }: Stage, prefix: string, rest: string) =>
  `${prefix}/namespaces/${namespace}/${rest}`;

export const resourcePath = (stage: Stage, name: string) =>
  pathOf(stage, '/apis/orderedconsumers.io/v1alpha1', `orderedconsumergroups/${name}`);

/** Also the id of the event type's group. */
export const topicOf = ({ namespace }: Stage, eventType: string) => `${namespace}-${eventType}`;

/** KIP-848 is a client setting, and those belong to a resource, so there are two. */
export const RESOURCES = ['classic', 'kip-848'];

/** Kubernetes evicts from a silent node after five minutes. These pods ask for one second. */
function podOf({ knobs }: Stage, command: string[], variables: Record<string, string> = {}) {
  const env = Object.entries({ VERSION: String(knobs.version), ...variables }).map(([name, value]) => ({
    name,
    value,
  }));
  const tolerations = [
    { key: 'node.kubernetes.io/unreachable', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 1 },
  ];
  return { spec: { tolerations, containers: [{ name: 'consumer', image: 'example.com/app:1', command, env }] } };
}

function plainDeployment(stage: Stage) {
  const labels = { [EVENT_TYPE_LABEL]: 'login' };
  const topic = topicOf(stage, 'login');
  const variables = { OCG_BOOTSTRAP_SERVERS: stage.sandbox.kafka.bootstrap, OCG_TOPIC: topic, OCG_GROUP_ID: topic };
  const template = { ...podOf(stage, ['node', 'sandbox/kafkajs-consumer.js'], variables), metadata: { labels } };
  const spec = { replicas: 1, strategy: { type: 'Recreate' }, selector: { matchLabels: labels }, template };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'plain', labels }, spec };
}

export async function applyManifests(stage: Stage): Promise<void> {
  const { sandbox, knobs, plain } = stage;
  const python = podOf(stage, [await sandbox.programs.python(), 'examples/consumer.py']);
  const reading = (name: string) => ({ name, topic: topicOf(stage, name), groupId: topicOf(stage, name) });
  const specs = [
    {
      topics: [
        { name: topicOf(stage, 'ledger') },
        { name: topicOf(stage, 'audit') },
        ...['order', ...OUTPUTS].map((name) => ({ name: topicOf(stage, name), partitions: 2 })),
        { name: topicOf(stage, 'view'), partitions: 6, replicationFactor: knobs.replicationFactor },
      ],
      eventTypes: [
        { ...reading('ledger'), ordering: 'Global', failoverAfter: '2s', template: python },
        {
          ...reading('view'),
          ordering: 'PerKey',
          scaling: { minReplicas: knobs.minReplicas, maxReplicas: 3 },
          template: podOf(stage, ['node', 'examples/consumer.js'], { WORK_MS: '20' }),
        },
        { ...reading('audit'), ordering: 'Global', template: podOf(stage, ['node', 'examples/consumer.js']) },
        {
          ...reading('order'),
          ordering: 'PerKey',
          scaling: { minReplicas: Math.min(2, knobs.minReplicas) },
          template: podOf(stage, ['node', 'examples/fulfilment.js'], { TOPIC_PREFIX: topicOf(stage, '') }),
        },
      ],
      clientConfig: { librdkafka: { 'session.timeout.ms': 6000, 'heartbeat.interval.ms': 1000 } },
    },
    {
      topics: [{ name: topicOf(stage, 'login'), partitions: 1 }],
      eventTypes: plain ? [] : [{ ...reading('login'), ordering: 'Global', paused: knobs.paused, template: python }],
      clientConfig: { librdkafka: { 'group.protocol': 'consumer' } },
    },
  ];
  const apply = (path: string, object: object) =>
    eventually(() => sandbox.api.apply(path, object), { timeoutMs: 120_000 });
  for (const [index, name] of RESOURCES.entries()) {
    const spec = { kafka: { bootstrapServers: sandbox.kafka.bootstrap }, minReadySeconds: 0, ...specs[index] };
    await apply(resourcePath(stage, name), {
      apiVersion: 'orderedconsumers.io/v1alpha1',
      kind: 'OrderedConsumerGroup',
      metadata: { name },
      spec,
    });
  }
  if (plain) await apply(pathOf(stage, '/apis/apps/v1', 'deployments/plain'), plainDeployment(stage));
}
