/** `kubectl ocg keys`: finds the topics that are meant, and samples each. */
import { brokerKindOf, canonicalTopicName } from '../../api/brokers/index.ts';
import { fullTopicName } from '../../api/brokers/pulsar.ts';
import type { GrowthHistory } from '../../api/growth-history.ts';
import { topicNames, topicsOf, withDefaults, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import { drivers } from '../../drivers/index.ts';
import type { AdminClient } from '../../model/admin-client.ts';
import { answer } from '../../model/broker-error.ts';
import { sharesPartitions } from '../../model/broker-model.ts';
import type { DriverPolicy } from '../../model/driver-policy.ts';
import type { Replies } from '../../model/inquiry.ts';
import { historyIn } from '../../plan/growth/history.ts';
import { rangeOf, replicaLimitsOf } from '../../plan/size.ts';
import { valuesOf } from '../../plan/topics/config.ts';
import { directEndpoint } from '../brokers.ts';
import { bareName, RESOURCES } from '../kubectl.ts';
import { Exit, Failure, type Report } from '../outcome.ts';
import { reportOnEach, type Session } from '../session.ts';
import { findingsOf } from './findings.ts';
import { linesOf } from './lines.ts';
import { spreadOf, withoutDormant } from './spread.ts';

interface Options {
  name?: string;
  topic?: string;
  sample: number;
}

interface Target {
  topic: string;
  /** Absent for a topic that no resource names. */
  resource?: Resource;
  readers: EventTypeSpec[];
}

function targetsIn(resources: Resource[], only: string | undefined): Target[] {
  const named = resources.flatMap((resource) => topicNames(resource.spec).map((topic) => ({ topic, resource })));
  const groups = Map.groupBy(
    named.filter(({ topic }) => only === undefined || topic === only || topic === fullTopicName(only)),
    ({ topic, resource }) => `${resource.status.clusterId ?? resource.metadata.uid} ${topic}`,
  );
  return [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map(({ topic, resource }) => ({
      topic,
      resource,
      readers: group.flatMap((it) => it.resource.spec.eventTypes).filter((it) => topicsOf(it).includes(topic)),
    })),
  );
}

async function findTargets({ kubectl, brokers }: Session, { name, topic }: Options): Promise<Target[]> {
  const direct = directEndpoint(brokers.route);
  if (direct && topic !== undefined && name === undefined) return [{ topic, readers: [] }];

  const all = (await kubectl.list<Resource>(RESOURCES)).map(withDefaults);
  const resource = all.find(({ metadata }) => metadata.name === bareName(name));
  if (resource)
    return topic === undefined
      ? targetsIn([resource], topic)
      : [targetsIn([resource], topic)[0] ?? { topic, resource, readers: [] }];

  const wanted = name ?? topic;
  const targets = name !== undefined && topic !== undefined ? [] : targetsIn(all, wanted);
  if (targets.length > 0) return targets;
  if (direct && wanted !== undefined && topic === undefined) return [{ topic: wanted, readers: [] }];
  const what = wanted === undefined ? 'has a topic' : `is called "${wanted}" or names such a topic`;
  throw new Failure(Exit.usage, `no resource in this namespace ${what}: use -n, or --topic with --bootstrap-server`);
}

/** In each old partition, the offset below which a growth has kept, or is keeping, a moved key's records in order. */
function orderedMarks(history: GrowthHistory | undefined): number[] {
  const { growth, boundary } = history ?? {};
  if (growth && growth.phase !== 'Failed' && !growth.lapsed)
    return growth.marks ?? Array.from({ length: growth.from }, () => Infinity);
  return boundary?.ordered ? boundary.marks : [];
}

async function report(
  broker: AdminClient,
  driver: DriverPolicy,
  { topic, readers, resource }: Target,
  size: number,
): Promise<Report> {
  if (!(await broker.topic(topic))) {
    const error = `topic "${topic}" does not exist: correct the name`;
    return { data: { name: topic, error }, lines: [error], exit: Exit.usage };
  }
  const [samples, config, history] = await Promise.all([
    broker.sample(topic, size).then(withoutDormant),
    answer(broker.topicConfig(topic, driver.configKeys)),
    answer(broker.inquire({ ask: 'History', topic }) as Promise<Replies['History']>),
  ]);
  const compacted = config.known ? driver.isCompacted(valuesOf(config.value)) : undefined;
  const room = replicaLimitsOf(driver, [samples.length]);
  const sharers = sharesPartitions(driver)
    ? Math.max(...readers.map((it) => rangeOf(it, room).max), readers.length > 0 ? 1 : room.usual)
    : undefined;
  const known = (history.known ? history.value : undefined) ?? (resource && historyIn(resource, topic));
  const spread = spreadOf(samples, sharesPartitions(driver), orderedMarks(known));
  const findings = findingsOf({ spread, samples, readers, compacted, sharers });
  return {
    data: { name: topic, compacted, ...spread, findings },
    lines: linesOf(topic, spread, findings),
    exit: findings.length > 0 ? Exit.findings : Exit.fine,
  };
}

export async function keys(session: Session, options: Options): Promise<Report[]> {
  const { brokers } = session;
  async function connect(resource: Resource | undefined) {
    if (resource) return { kind: brokerKindOf(resource.spec), broker: await brokers.of(resource) };
    const endpoint = directEndpoint(brokers.route);
    if (!endpoint) throw new Error('a topic without a resource needs an address');
    return { kind: endpoint.kind, broker: brokers.at(endpoint) };
  }
  async function each({ resource, ...target }: Target) {
    const { kind, broker } = await connect(resource);
    const topic = canonicalTopicName(kind, target.topic);
    return report(broker, drivers[kind], { ...target, resource, topic }, options.sample);
  }
  return reportOnEach(session, await findTargets(session, options), ({ topic }) => topic, each);
}
