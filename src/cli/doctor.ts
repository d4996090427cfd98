/** `kubectl ocg doctor`. */
import { keyOf, topicNames, type Resource } from '../api/resource.ts';
import { driverOf } from '../drivers/index.ts';
import type { AdminClient } from '../model/admin-client.ts';
import { checksOf, problem, type Check } from '../model/doctor.ts';
import type { Choice } from './kubectl.ts';
import { Exit, worstOf } from './outcome.ts';
import { reportOnEach, type Session } from './session.ts';
import { columns } from './text.ts';

async function examine(broker: AdminClient, { spec }: Resource): Promise<Check[]> {
  const { doctor: checks } = driverOf(spec);
  const cluster = await broker.cluster();
  const ofTopic = async (name: string) => {
    const topic = await broker.topic(name);
    const verdicts = topic
      ? await checks.topic(broker, spec.profile, cluster, name, topic)
      : { existence: problem('it does not exist: see kubectl ocg status') };
    return checksOf(`topic ${name}`, verdicts);
  };
  const topics = await Promise.all(topicNames(spec).map(ofTopic));
  return [...topics.flat(), ...checksOf('brokers', await checks.brokers(broker, spec.profile, cluster))];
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
