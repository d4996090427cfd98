/** `kubectl ocg keys`: samples the newest records of each topic, and reports how their keys are distributed. */
import { brokerKindOf, canonicalTopicName } from '../../api/brokers/index.ts';
import type { GrowthHistory } from '../../api/growth-history.ts';
import type { Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import { drivers } from '../../drivers/index.ts';
import type { AdminClient } from '../../model/admin-client.ts';
import { answer } from '../../model/broker-error.ts';
import { sharesPartitions } from '../../model/broker-model.ts';
import type { DriverPolicy } from '../../model/driver-policy.ts';
import type { Replies } from '../../model/inquiry.ts';
import { historyIn } from '../../plan/growth/history.ts';
import { replicaLimitsOf, replicaRangeOf } from '../../plan/size.ts';
import { valuesOf } from '../../plan/topics/config.ts';
import { endpointFromFlags } from '../admin-clients.ts';
import { reportOnEach, type CommandContext, type CommandReport } from '../command.ts';
import { ExitCode } from '../exit.ts';
import { keyDistribution, withDormantAsEmpty } from './distribution.ts';
import { findKeyProblems } from './findings.ts';
import { formatKeyReport } from './format.ts';
import { findTopicsToSample, type TopicToSample } from './targets.ts';

interface KeysOptions {
  name?: string;
  topic?: string;
  sample: number;
}

/**
 * An ordered growth moves keys to new partitions without breaking their order. This returns, for each old partition,
 * the offset below which the records of a moved key are covered by such a growth, whether it is finished or still
 * running.
 */
function orderedGrowthOffsets(history: GrowthHistory | undefined): number[] {
  const { growth, boundary } = history ?? {};
  if (growth && growth.phase !== 'Failed' && !growth.lapsed) {
    return growth.marks ?? Array.from({ length: growth.from }, () => Infinity);
  }
  return boundary?.ordered ? boundary.marks : [];
}

/** Returns the most pods that may share the topic's keys, or `undefined` if consumers are assigned whole partitions. */
function maxPodsSharingKeys(driver: DriverPolicy, partitions: number, readers: EventTypeSpec[]): number | undefined {
  if (!sharesPartitions(driver)) return undefined;
  const limits = replicaLimitsOf(driver, [partitions]);
  if (readers.length === 0) return limits.defaultMax;
  return Math.max(1, ...readers.map((it) => replicaRangeOf(it, limits).max));
}

async function reportOnTopic(
  admin: AdminClient,
  driver: DriverPolicy,
  { topic, readers, resource }: TopicToSample,
  sampleSize: number,
): Promise<CommandReport> {
  if (!(await admin.topic(topic))) {
    const error = `topic "${topic}" does not exist: correct the name`;
    return { data: { name: topic, error }, lines: [error], exitCode: ExitCode.usage };
  }
  const [samples, config, historyReply] = await Promise.all([
    admin.sample(topic, sampleSize).then(withDormantAsEmpty),
    answer(admin.topicConfig(topic, driver.configKeys)),
    answer(admin.inquire({ ask: 'History', topic }) as Promise<Replies['History']>),
  ]);
  const compacted = config.known ? driver.isCompacted(valuesOf(config.value)) : undefined;
  const maxPods = maxPodsSharingKeys(driver, samples.length, readers);
  const brokerHistory = historyReply.known ? historyReply.value : undefined;
  const history = brokerHistory ?? (resource && historyIn(resource, topic));
  const distribution = keyDistribution(samples, sharesPartitions(driver), orderedGrowthOffsets(history));
  const findings = findKeyProblems({ distribution, samples, readers, compacted, maxPods });
  return {
    data: { name: topic, compacted, ...distribution, findings },
    lines: formatKeyReport(topic, distribution, findings),
    exitCode: findings.length > 0 ? ExitCode.findings : ExitCode.ok,
  };
}

async function connect({ admins }: CommandContext, resource: Resource | undefined) {
  if (resource) return { kind: brokerKindOf(resource.spec), admin: await admins.forResource(resource) };
  const endpoint = endpointFromFlags(admins.flags);
  if (!endpoint) throw new Error('a topic without a resource needs an address');
  return { kind: endpoint.kind, admin: admins.forEndpoint(endpoint) };
}

export async function keys(context: CommandContext, options: KeysOptions): Promise<CommandReport[]> {
  async function report(target: TopicToSample) {
    const { kind, admin } = await connect(context, target.resource);
    const topic = canonicalTopicName(kind, target.topic);
    return reportOnTopic(admin, drivers[kind], { ...target, topic }, options.sample);
  }
  const targets = await findTopicsToSample(context, options);
  return reportOnEach(context, targets, ({ topic }) => topic, report);
}
