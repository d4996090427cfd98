/** The schema of the resource's spec. The CRD and `docs/reference.md` are generated from it, descriptions included. */
import { z } from 'zod';
import { clusterSchemas } from './brokers/index.ts';
import { pulsarRules } from './brokers/pulsar.ts';
import { deliveryRules, deliverySchema } from './delivery.ts';
import { count, duration, plainText, rules, settings, text, topicName, uniqueNames } from './fields.ts';
import type { PodTemplate } from './kubernetes.ts';
import { ORDERINGS, type Ordering } from './names.ts';
import { MAX_SCHEDULES, scheduleSchema } from './schedule.ts';
import { deploymentRules, rolloutSchema, scaleTargetRef, targetRules, workloadMeta } from './workload-fields.ts';

/** The CRD has Kubernetes' own pod schema in this place, so the operator need not validate a template again. */
const podTemplate = () => z.custom<PodTemplate>().meta({ typeName: 'pod template' });

const MAX_PARTITIONS = 10_000;

const topic = z.object({
  name: topicName().describe('The name of the topic.'),
  partitions: count(1, MAX_PARTITIONS)
    .optional()
    .describe(
      'The number of partitions. If it is omitted, an existing topic keeps its count, and a new topic that only Global event types read gets 1. Any other new topic needs this field, except on Pulsar, where the topic is then created without partitions.',
    ),
  replicationFactor: count(1, 32)
    .optional()
    .describe(
      'The number of replicas. On Kafka, a change moves replicas between brokers. On Pulsar, it applies from the next ledger on. If it is omitted, an existing topic keeps its own and a new topic gets 3, or 2 on a Pulsar cluster of exactly three bookies.',
    ),
  config: settings()
    .optional()
    .describe(
      "The topic's config, such as `retention.ms`, or on Pulsar its topic policies. A key that is not listed keeps its value on the broker, also when you remove it from here.",
    ),
  growth: z
    .enum(['Refuse', 'Ordered', 'Unordered'])
    .default('Refuse')
    .describe(
      'What happens when raising `partitions` would reorder keys. `Refuse` leaves the topic as it is. `Ordered`, which is for Kafka only, has consumers finish the old partitions before they read the new ones. `Unordered` adds the partitions and accepts the reordering. A topic that was never written to, or that only None event types read, grows whatever this says. A topic that a Global event type reads without `key` never grows.',
    ),
  producerRefresh: duration()
    .default('11m')
    .describe(
      'For `growth: Ordered`, how long every producer needs to learn of new partitions and to deliver the records that it had buffered. Keys that move to a new partition wait this long. The time is the metadata refresh plus the delivery timeout: with default settings, 7 minutes for Java and 10 for librdkafka. The exact value `6m` was the default of an earlier release and is read as `11m`, so write `360s` to mean six minutes.',
    ),
});

export const scalingSchema = z
  .object({
    mode: z
      .enum(['Lag', 'External'])
      .default('Lag')
      .describe(
        'Who chooses the number of pods. With `Lag`, the operator does. With `External`, the workload starts with `minReplicas` and an HPA takes over, while the operator still reports lag and order.',
      ),
    minReplicas: count(0, MAX_PARTITIONS)
      .default(1)
      .describe('The minimum number of pods. With 0, the event type scales to zero while there is nothing to read.'),
    maxReplicas: count(1, MAX_PARTITIONS)
      .optional()
      .describe(
        'The maximum number of pods. On Kafka, both the default and the upper limit are the number of pods that can each be assigned a partition. On Pulsar, the default is 10 or the partition count, whichever is greater.',
      ),
    targetLag: duration()
      .default('30s')
      .describe(
        'How long a record may wait before it is processed. For a Global event type, this affects only status and alerts.',
      ),
    scaleDownAfter: duration()
      .optional()
      .describe(
        'Pods are removed only after fewer pods would have been enough for this long. Set it for applications that are slow to warm up.',
      ),
    schedules: z
      .array(scheduleSchema)
      .max(MAX_SCHEDULES)
      .optional()
      .describe(
        'Time windows with a higher `minReplicas`, for peaks that you know of in advance. If several are open, the highest minimum applies.',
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

/**
 * A CEL expression that is true if `scaling` has any field but `targetLag`. The CRD stores no defaults inside lists, so
 * `has` is true only for a field that the user wrote.
 */
const HAS_SIZING_FIELD = Object.keys(scalingSchema.shape)
  .filter((key) => key !== 'targetLag')
  .map((key) => `has(self.scaling.${key})`)
  .join(' || ');

const eventTypeRules = rules(
  ...targetRules,
  ...deploymentRules,
  ...deliveryRules,
  { rule: 'has(self.topic) != has(self.topics)', message: 'set either topic or topics, and not both' },
  {
    rule: "self.ordering != 'Global' || !has(self.topics)",
    fieldPath: '.topics',
    message: 'there is no Global order across topics: set topic, or use PerKey',
  },
  {
    rule: `self.ordering != 'Global' || !has(self.scaling) || !(${HAS_SIZING_FIELD})`,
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
      .describe('Several topics for one workload to read, instead of `topic`. A Global event type cannot use this.'),
    ordering: z
      .enum(ORDERINGS)
      .describe(
        'The order that must be kept. With `Global`, one pod reads every record in order. With `PerKey`, pods scale with lag and the records of each key stay in order. `None` scales in the same way, and is for work without keys.',
      ),
    key: plainText(1024)
      .optional()
      .describe(
        'The key with which producers send every record of a Global event type. It is required if the topic has more than one partition. Other orderings cannot use it.',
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
        "The values of the `event-type` header that this event type handles, or `['*']` for all. Records with other values are skipped. If it is omitted, the event type handles its own name, skips what the resource's other event types on the topic handle, and stops at any other value.",
      ),
    delivery: deliverySchema
      .optional()
      .describe(
        'Posts each record to the application over HTTP, so that it needs no Kafka client and no credentials. The operator adds a container for that. It is for Kafka only, and cannot be used with `scaleTargetRef`.',
      ),
    groupId: plainText(255)
      .optional()
      .describe(
        'The consumer group. The default is `<namespace>.<name>.<event type>`. Set it to continue from the offsets of an existing group.',
      ),
    startFrom: z
      .enum(['Earliest', 'Latest'])
      .default('Earliest')
      .describe(
        'Where a new group starts to read. The operator commits this position before the first pod starts, and never moves an existing offset for it.',
      ),
    readCommitted: z
      .boolean()
      .default(false)
      .describe(
        'Declares that the application reads with `isolation.level=read_committed`. `growth: Ordered` requires that, and the operator cannot detect it. With `delivery` it is not needed.',
      ),
    checkProducers: z
      .boolean()
      .default(true)
      .describe(
        'Whether the operator samples the newest records, to report producers that break the order. It has no effect under `ordering: None`, or on Pulsar.',
      ),
    paused: z.boolean().default(false).describe('Stops all pods of the event type. Its offsets are kept.'),
    failoverAfter: duration()
      .optional()
      .describe(
        'Replaces the pod of a Global event type when its node has been unreachable for this long and the broker has dropped its group member. The risk is that a frozen process resumes beside its replacement. If it is omitted, a person must release the pod. Other orderings cannot use it.',
      ),
    scaleTargetRef: scaleTargetRef
      .optional()
      .describe(
        'Scales a workload that you own, instead of creating one. It requires `groupId`. A Global event type cannot use this.',
      ),
    workload: workloadMeta
      .optional()
      .describe("Labels and annotations for this event type's workload. They are merged over `spec.workload`."),
    rollout: rolloutSchema
      .optional()
      .describe('How the pods are replaced when their template changes. A Global event type cannot use this.'),
    disruptionBudget: z
      .boolean()
      .optional()
      .describe(
        'Lets a node drain evict only one pod at a time. The budget is removed while a pod has been missing for five minutes, so it cannot block a drain for good. A Global event type cannot use this.',
      ),
    scaling: scalingSchema
      .optional()
      .describe('How the number of pods follows lag. A Global event type may set only `targetLag`.'),
    template: podTemplate()
      .optional()
      .describe(
        'A pod template that is merged over `spec.template`. Maps are merged, lists of named items are merged by name, and other lists are replaced.',
      ),
  })
  .meta(eventTypeRules);

const IS_KEYLESS_GLOBAL_ON_MANY_PARTITIONS = `e.ordering == 'Global' && !has(e.key) && has(e.topic) && self.topics.exists(t, has(t.partitions) && t.partitions > 1 && t.name == e.topic)`;

const specRules = rules(
  { rule: 'has(self.kafka) != has(self.pulsar)', message: 'set either kafka or pulsar, and not both' },
  ...pulsarRules,
  {
    rule: "has(self.pulsar) || (!has(self.topics) || self.topics.all(t, !t.name.contains('/'))) && (!has(self.eventTypes) || self.eventTypes.all(e, has(e.topic) ? !e.topic.contains('/') : !has(e.topics) || e.topics.all(t, !t.contains('/'))))",
    message: "a topic's name has a '/', which is not legal on Kafka: use only letters, digits, '.', '_' and '-'",
  },
  {
    rule: `!has(self.topics) || !has(self.eventTypes) || !self.eventTypes.exists(e, ${IS_KEYLESS_GLOBAL_ON_MANY_PARTITIONS})`,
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

const MAX_READY_SECONDS = 3600;

export const specSchema = z
  .object({
    ...clusterSchemas,
    profile: z
      .enum(['Durable', 'Available'])
      .default('Durable')
      .describe(
        'What topics and clients favour when a broker fails. `Durable` keeps every record, and `Available` stays writable.',
      ),
    topics: z
      .array(topic)
      .max(256)
      .meta(uniqueNames('topics'))
      .default([])
      .describe(
        'The topics that this resource manages, whether it creates them or they already exist. The operator never deletes a topic. A topic that is read but not listed here is used as it is.',
      ),
    eventTypes: z
      .array(eventType)
      .max(64)
      .meta(uniqueNames('event types'))
      .default([])
      .describe('The event types to consume. Each gets one consumer group and one workload.'),
    template: podTemplate()
      .optional()
      .describe(
        'The pod template for all event types. The consumer is the first container, or the one that the annotation `kubectl.kubernetes.io/default-container` names.',
      ),
    workload: workloadMeta
      .optional()
      .describe(
        'Labels and annotations for each Deployment or StatefulSet that the operator creates. Keys under `orderedconsumers.io/` are ignored.',
      ),
    minReadySeconds: count(0, MAX_READY_SECONDS)
      .default(10)
      .describe(
        'How long a pod of a new template must stay up without a restart before the resource is `Ready`. In a rollout, it must also stay in its group for this long. Changing it replaces no pod. With 0, a release that exits at start may pass.',
      ),
    clientConfig: z
      .object({
        java: settings().optional().describe('Settings for the Java client, which are written to `client.properties`.'),
        librdkafka: settings()
          .optional()
          .describe('Settings for librdkafka, which are written to `librdkafka.properties`.'),
      })
      .optional()
      .describe(
        'Kafka client settings that override those of the profile. Settings that would break order or that contain a secret are refused.',
      ),
  })
  .meta(specRules);

export type Spec = z.output<typeof specSchema>;
export type Profile = Spec['profile'];
export type TopicSpec = Spec['topics'][number];
export type EventTypeSpec = Spec['eventTypes'][number];
export type { Ordering };

export const isWeaker = (ordering: Ordering, than: Ordering) => ORDERINGS.indexOf(ordering) > ORDERINGS.indexOf(than);
