/** `kubectl ocg keys`: finds the topics that are meant, and samples each. */
import type { GrowthHistory } from '../../api/growth-history.ts';
import type { Replies } from '../../api/inquiry.ts';
import { fullTopicName } from '../../api/pulsar.ts';
import { topicNames, topicsOf, withDefaults, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import { answer } from '../../brokers/broker.ts';
import { endpointOf } from '../../brokers/index.ts';
import { historyIn } from '../../plan/growth/history.ts';
import type { Platform } from '../../plan/platform.ts';
import { rangeOf, roomOf } from '../../plan/size.ts';
import { valuesOf } from '../../plan/topics/config.ts';
import { platforms } from '../../platforms/index.ts';
import { directEndpoint, type Inspected } from '../brokers.ts';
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
  broker: Inspected,
  platform: Platform,
  { topic, readers, resource }: Target,
  size: number,
): Promise<Report> {
  if (!(await broker.topic(topic))) {
    const error = `topic "${topic}" does not exist: correct the name`;
    return { data: { name: topic, error }, lines: [error], exit: Exit.usage };
  }
  const [samples, config, history] = await Promise.all([
    broker.sample(topic, size).then(withoutDormant),
    answer(broker.topicConfig(topic, platform.configKeys)),
    answer(broker.inquire({ ask: 'History', topic }) as Promise<Replies['History']>),
  ]);
  const compacted = config.known ? platform.isCompacted(valuesOf(config.value)) : undefined;
  const room = roomOf(platform, [samples.length]);
  const sharers = platform.sharesPartitions
    ? Math.max(...readers.map((it) => rangeOf(it, room).max), readers.length > 0 ? 1 : room.usual)
    : undefined;
  const known = (history.known ? history.value : undefined) ?? (resource && historyIn(resource, topic));
  const spread = spreadOf(samples, platform.sharesPartitions, orderedMarks(known));
  const findings = findingsOf({ spread, samples, readers, compacted, sharers });
  return {
    data: { name: topic, compacted, ...spread, findings },
    lines: linesOf(topic, spread, findings),
    exit: findings.length > 0 ? Exit.findings : Exit.fine,
  };
}

export async function keys(session: Session, options: Options): Promise<Report[]> {
  const { brokers } = session;
  async function each({ resource, ...target }: Target) {
    const endpoint = resource ? endpointOf(resource.spec) : directEndpoint(brokers.route);
    const topic = endpoint?.kind === 'pulsar' ? fullTopicName(target.topic) : target.topic;
    const broker = resource ? await brokers.of(resource) : brokers.at(endpoint ?? { kind: 'kafka', address: '' });
    return report(broker, platforms[endpoint?.kind ?? 'kafka'], { ...target, resource, topic }, options.sample);
  }
  return reportOnEach(session, await findTargets(session, options), ({ topic }) => topic, each);
}
