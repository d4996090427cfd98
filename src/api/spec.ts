import { z } from 'zod';
import { clusterSchemas } from './brokers/index.ts';
import { pulsarRules } from './brokers/pulsar.ts';
import { count, duration, plainText, rules, settings, text, topicName, uniqueNames } from './fields.ts';
import type { PodTemplate } from './kubernetes.ts';
import { ORDERINGS } from './names.ts';
import { scaleTargetRef, targetRules, workloadMeta } from './own-workload.ts';
import { MOST_SCHEDULES, scheduleSchema } from './schedule.ts';

/** The CRD holds Kubernetes' own pod schema in this place, so the operator need not check it again. */
const podTemplate = () => z.custom<PodTemplate>().meta({ typeName: 'pod template' });

const MAX_PARTITIONS = 10_000;

const topic = z.object({
  name: topicName().describe('The name of the topic.'),
  partitions: count(1, MAX_PARTITIONS)
    .optional()
    .describe(
      'If omitted, a topic that exists keeps its count, and a new topic that only Global event types read gets 1. Any other new topic needs it, except on Pulsar, where it is then not partitioned.',
    ),
  replicationFactor: count(1, 32)
    .optional()
    .describe(
      'On Kafka, a change moves replicas between brokers; on Pulsar, it holds from the next ledger. If omitted, a topic that exists keeps its own and a new topic gets 3.',
    ),
  config: settings()
    .optional()
    .describe(
      'Topic settings, such as `retention.ms`, or on Pulsar topic policies. A key that is not declared, or no longer, keeps its value.',
    ),
  growth: z
    .enum(['Refuse', 'Ordered', 'Unordered'])
    .default('Refuse')
    .describe(
      'What raising `partitions` does where it would reorder keys. A topic that was never written, or that only None event types read, grows without it. One that a Global event type reads without `key` never grows. `Ordered` is for Kafka only.',
    ),
  producerRefresh: duration()
    .default('11m')
    .describe(
      'For `growth: Ordered`: by when every producer has learned of new partitions, and delivered what it had in hand. Moved keys wait this long. With default settings, Java needs 7 minutes and librdkafka 10: the metadata refresh plus the delivery timeout. Exactly `6m`, the former default, is read as `11m`; write `360s` to mean six minutes.',
    ),
});

export const scalingSchema = z
  .object({
    mode: z
      .enum(['Lag', 'External'])
      .default('Lag')
      .describe(
        'External leaves the number of pods to an HPA, and starts with `minReplicas`. Lag and order are still reported.',
      ),
    minReplicas: count(0, MAX_PARTITIONS)
      .default(1)
      .describe('The fewest pods. With 0, the event type sleeps while there is nothing to read.'),
    maxReplicas: count(1, MAX_PARTITIONS)
      .optional()
      .describe(
        'The most pods. On Kafka, its default and its limit are the pods that can each be given a partition. On Pulsar, the default is 10 or the partition count, whichever is more.',
      ),
    targetLag: duration()
      .default('30s')
      .describe('How long a record may wait before it is processed. For Global, it drives only status and alerts.'),
    scaleDownAfter: duration()
      .optional()
      .describe(
        'For applications that are slow to warm up: pods are removed only once fewer would have done for this long.',
      ),
    schedules: z
      .array(scheduleSchema)
      .max(MOST_SCHEDULES)
      .optional()
      .describe(
        'For peaks that you know of: windows with a higher `minReplicas`. Of those that are open, the highest counts.',
      ),
  })
  .meta(
    rules(
      {
        rule: '!has(self.minReplicas) || !has(self.maxReplicas) || self.minReplicas <= self.maxReplicas',
        fieldPath: '.minReplicas',
        message: 'minReplicas is above maxReplicas: lower it, or raise maxReplicas',
      },
      {
        rule: "!has(self.mode) || self.mode != 'External' || !(has(self.maxReplicas) || has(self.scaleDownAfter) || has(self.schedules))",
        fieldPath: '.mode',
        message: 'under External, the HPA decides on maxReplicas, scaleDownAfter and schedules: remove them',
      },
    ),
  );

/** The CRD stores no defaults inside lists, so `has` is true only for a key that the user wrote. */
const SETS_SIZE = Object.keys(scalingSchema.shape)
  .filter((key) => key !== 'targetLag')
  .map((key) => `has(self.scaling.${key})`)
  .join(' || ');

const eventTypeRules = rules(
  ...targetRules,
  { rule: 'has(self.topic) != has(self.topics)', message: 'set either topic or topics, and not both' },
  {
    rule: "self.ordering != 'Global' || !has(self.topics)",
    fieldPath: '.topics',
    message: 'there is no Global order across topics: set topic, or use PerKey',
  },
  {
    rule: `self.ordering != 'Global' || !has(self.scaling) || !(${SETS_SIZE})`,
    fieldPath: '.scaling',
    message: 'a Global event type has exactly one pod: keep only targetLag under scaling, or use PerKey',
  },
  {
    rule: "self.ordering == 'Global' || !has(self.key)",
    fieldPath: '.key',
    message: 'key is the one key of a Global event type: remove it, or use Global',
  },
  {
    rule: "self.ordering == 'Global' || !has(self.failoverAfter)",
    fieldPath: '.failoverAfter',
    message: 'only a Global event type waits for a silent node: remove failoverAfter',
  },
);

const eventType = z
  .object({
    name: text(
      63,
      '^[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?$',
      "must start and end with a letter or digit, with only those and '.', '_' or '-' between",
    ).describe('The name of the event type, such as `user_login` or `OrderCreated`.'),
    topic: topicName().optional().describe('The topic to read.'),
    topics: z
      .array(topicName())
      .min(1)
      .max(64)
      .meta({ 'x-kubernetes-list-type': 'set' })
      .optional()
      .describe('In place of `topic`, for one workload that reads several. Not for Global.'),
    ordering: z
      .enum(ORDERINGS)
      .describe(
        'Global: one pod reads every record in order. PerKey: pods scale with lag, and each key stays in order. None: the same, for work without keys.',
      ),
    key: plainText(1024)
      .optional()
      .describe(
        'Global only. Producers send every record of this type with this key. Needed if the topic has more than one partition.',
      ),
    accepts: z
      .array(
        text(
          128,
          String.raw`^[^\s\p{Cc},]([^\p{Cc},]*[^\s\p{Cc},])?$`,
          'must be one value of the header, with no comma and no space at either end',
        ),
      )
      .min(1)
      .max(32)
      .optional()
      .describe(
        "The values of the `event-type` header that it handles, or `['*']` for all; others are skipped. If omitted, it handles its own name, skips what the resource's other event types on the topic handle, and stops at any other.",
      ),
    groupId: plainText(255)
      .optional()
      .describe(
        "The consumer group; `<namespace>.<name>.<event type>` if omitted. Set it to carry on from an existing group's offsets.",
      ),
    startFrom: z
      .enum(['Earliest', 'Latest'])
      .default('Earliest')
      .describe('Where a new group starts. It is committed before the first pod, and never moves an existing offset.'),
    readCommitted: z
      .boolean()
      .default(false)
      .describe(
        'States that the application reads with `isolation.level=read_committed`, which `growth: Ordered` needs and the operator cannot see.',
      ),
    paused: z.boolean().default(false).describe('Runs no pods. Offsets stay.'),
    failoverAfter: duration()
      .optional()
      .describe(
        'Global only. Replaces a pod whose node has been silent this long, once the broker has dropped its member. A frozen process can then wake beside its successor. If omitted, a person must release the pod.',
      ),
    scaleTargetRef: scaleTargetRef
      .optional()
      .describe('Scales a workload of yours, and makes none. It needs `groupId`. Not for Global.'),
    workload: workloadMeta.optional().describe('Laid over `spec.workload`.'),
    scaling: scalingSchema.optional().describe('How the number of pods follows lag. Global allows only `targetLag`.'),
    template: podTemplate()
      .optional()
      .describe(
        'Laid over `spec.template`: maps merge, lists of named items merge by name, and other lists are replaced.',
      ),
  })
  .meta(eventTypeRules);

const UNORDERED_GLOBAL = `e.ordering == 'Global' && !has(e.key) && has(e.topic) && self.topics.exists(t, has(t.partitions) && t.partitions > 1 && t.name == e.topic)`;

const specRules = rules(
  { rule: 'has(self.kafka) != has(self.pulsar)', message: 'set either kafka or pulsar, and not both' },
  ...pulsarRules,
  {
    rule: "has(self.pulsar) || (!has(self.topics) || self.topics.all(t, !t.name.contains('/'))) && (!has(self.eventTypes) || self.eventTypes.all(e, has(e.topic) ? !e.topic.contains('/') : !has(e.topics) || e.topics.all(t, !t.contains('/'))))",
    message: "a topic's name has a '/', which is not legal on Kafka: use only letters, digits, '.', '_' and '-'",
  },
  {
    rule: `!has(self.topics) || !has(self.eventTypes) || !self.eventTypes.exists(e, ${UNORDERED_GLOBAL})`,
    fieldPath: '.eventTypes',
    message:
      'a Global event type reads a topic of several partitions, but Global order needs 1: set its key, or use a topic of one partition',
  },
  {
    rule: 'has(self.template) || !has(self.eventTypes) || self.eventTypes.all(e, has(e.template) || has(e.scaleTargetRef))',
    fieldPath: '.template',
    message: 'an event type has no pod template: set spec.template, or a template or scaleTargetRef on each event type',
  },
  {
    rule: '!has(self.eventTypes) || self.eventTypes.all(a, !has(a.groupId) || self.eventTypes.exists_one(b, has(b.groupId) && b.groupId == a.groupId))',
    fieldPath: '.eventTypes',
    message: 'two event types have one groupId, so each would miss records: give each its own',
  },
);

export const specSchema = z
  .object({
    ...clusterSchemas,
    profile: z
      .enum(['Durable', 'Available'])
      .default('Durable')
      .describe('What topics and clients favour when a broker fails: keeping every record, or staying writable.'),
    topics: z
      .array(topic)
      .max(256)
      .meta(uniqueNames('topics'))
      .default([])
      .describe(
        'The topics that this resource manages, whether it makes or finds them. It never deletes one. A topic that is read but not listed is used as it is.',
      ),
    eventTypes: z
      .array(eventType)
      .max(64)
      .meta(uniqueNames('event types'))
      .default([])
      .describe('Each event type gets one consumer group and one workload.'),
    template: podTemplate()
      .optional()
      .describe(
        'An ordinary pod template. The consumer is the first container, or the one that the annotation `kubectl.kubernetes.io/default-container` names.',
      ),
    workload: workloadMeta
      .optional()
      .describe('For each Deployment or StatefulSet. Keys under `orderedconsumers.io/` are left out.'),
    clientConfig: z
      .object({
        java: settings().optional().describe('For `client.properties`.'),
        librdkafka: settings().optional().describe('For `librdkafka.properties`.'),
      })
      .optional()
      .describe("Client settings laid over the profile's. Those that break order or hold a secret are refused."),
  })
  .meta(specRules);

export type Spec = z.output<typeof specSchema>;
export type Profile = Spec['profile'];
export type TopicSpec = Spec['topics'][number];
export type EventTypeSpec = Spec['eventTypes'][number];
export type Ordering = EventTypeSpec['ordering'];

export const isWeaker = (one: Ordering, than: Ordering) => ORDERINGS.indexOf(one) > ORDERINGS.indexOf(than);
