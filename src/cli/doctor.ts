/** `kubectl ocg doctor`: checks that the settings of a resource's topics and brokers suit the resource's profile. */
import { keyOf, topicNames, type Resource } from '../api/resource.ts';
import { driverOf } from '../drivers/index.ts';
import type { AdminClient } from '../model/admin-client.ts';
import { checksOf, problem, type DoctorCheck } from '../model/doctor.ts';
import { reportOnEach, type CommandContext } from './command.ts';
import { combineExitCodes, ExitCode } from './exit.ts';
import type { ResourceFilter } from './kubectl.ts';
import { formatTable } from './text.ts';

async function runChecks(admin: AdminClient, { spec }: Resource): Promise<DoctorCheck[]> {
  const { doctor: checks } = driverOf(spec);
  const cluster = await admin.cluster();
  const checkTopic = async (name: string) => {
    const topic = await admin.topic(name);
    const results = topic
      ? await checks.topic(admin, spec.profile, cluster, name, topic)
      : { existence: problem('the topic does not exist: run kubectl ocg status to see why') };
    return checksOf(`topic ${name}`, results);
  };
  const topicChecks = await Promise.all(topicNames(spec).map(checkTopic));
  const brokerChecks = checksOf('brokers', await checks.brokers(admin, spec.profile, cluster));
  return [...topicChecks.flat(), ...brokerChecks];
}

export async function doctor(context: CommandContext, options: ResourceFilter & { strict?: boolean }) {
  const exitCodeByLevel = {
    ok: ExitCode.ok,
    warning: options.strict ? ExitCode.findings : ExitCode.ok,
    problem: ExitCode.findings,
    unknown: ExitCode.unchecked,
  };
  const resources = await context.kubectl.findResources(options);
  return reportOnEach(context, resources, keyOf, async (resource) => {
    const admin = await context.admins.forResource(resource);
    const checks = await runChecks(admin, resource);
    const name = keyOf(resource);
    const { profile } = resource.spec;
    const sections = [...Map.groupBy(checks, ({ subject }) => subject)].flatMap(([subject, group]) => [
      subject,
      ...formatTable(group.map(({ level, check, message }) => [level, check, message])),
    ]);
    return {
      data: { name, profile, checks },
      lines: [`${name}, checked against the ${profile} profile`, ...sections],
      exitCode: combineExitCodes(checks.map(({ level }) => exitCodeByLevel[level])),
    };
  });
}
