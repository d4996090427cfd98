/** `kubectl ocg doctor`. */
import { keyOf, topicNames, type Resource } from '../../api/resource.ts';
import { answer } from '../../brokers/broker.ts';
import type { Inspected } from '../brokers.ts';
import type { Choice } from '../kubectl.ts';
import { Exit, worstOf } from '../outcome.ts';
import { reportOnEach, type Session } from '../session.ts';
import { columns } from '../text.ts';
import { BROKER_KEYS, brokerVerdicts } from './broker-checks.ts';
import { checksOf, problem, type Check, type Examiner } from './check.ts';
import { pulsarExaminer } from './pulsar.ts';
import { TOPIC_KEYS, topicVerdicts } from './topic-checks.ts';

const kafkaExaminer: Examiner = {
  topic: async (broker, profile, cluster, name, { partitions }) =>
    topicVerdicts(profile, cluster, partitions, await answer(broker.topicConfig(name, TOPIC_KEYS))),
  brokers: async (broker, profile, cluster) =>
    brokerVerdicts(
      profile,
      cluster,
      await Promise.all(cluster.brokers.map(({ id }) => answer(broker.brokerConfig(id, BROKER_KEYS)))),
    ),
};

async function examine(broker: Inspected, { spec }: Resource): Promise<Check[]> {
  const [examiner, cluster] = [spec.pulsar ? pulsarExaminer : kafkaExaminer, await broker.cluster()];
  const ofTopic = async (name: string) => {
    const topic = await broker.topic(name);
    const verdicts = topic
      ? await examiner.topic(broker, spec.profile, cluster, name, topic)
      : { existence: problem('it does not exist: see kubectl ocg status') };
    return checksOf(`topic ${name}`, verdicts);
  };
  const topics = await Promise.all(topicNames(spec).map(ofTopic));
  return [...topics.flat(), ...checksOf('brokers', await examiner.brokers(broker, spec.profile, cluster))];
}

export async function doctor(session: Session, options: Choice & { strict?: boolean }) {
  const exits = {
    ok: Exit.fine,
    warning: options.strict ? Exit.findings : Exit.fine,
    problem: Exit.findings,
    unknown: Exit.unchecked,
  };
  return reportOnEach(session, await session.kubectl.resources(options), keyOf, async (resource) => {
    const checks = await examine(await session.brokers.of(resource), resource);
    const [name, { profile }] = [keyOf(resource), resource.spec];
    const sections = [...Map.groupBy(checks, ({ subject }) => subject)].flatMap(([subject, group]) => [
      subject,
      ...columns(group.map(({ level, check, message }) => [level, check, message])),
    ]);
    return {
      data: { name, profile, checks },
      lines: [`${name}, against the profile ${profile}`, ...sections],
      exit: worstOf(checks.map(({ level }) => exits[level])),
    };
  });
}
