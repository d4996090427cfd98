/** The commands, their flags, and how their reports are printed. */
import { Command, CommanderError, Option } from 'commander';
import { ORDERINGS } from '../api/names.ts';
import { Brokers, type Route } from './brokers.ts';
import { doctor } from './doctor.ts';
import { asKubectlReads, kubectlFlags, kubectlOptions, ownOptions, repeated, wholeNumber } from './flags.ts';
import { importConsumers } from './import/command.ts';
import { keys } from './keys/command.ts';
import { Kubectl } from './kubectl.ts';
import { Exit, Failure, worstOf, type Report } from './outcome.ts';
import { plan } from './plan/command.ts';
import type { Session } from './session.ts';
import { status } from './status/command.ts';
import { printable } from './text.ts';

const EXIT_CODES = `
Exit codes:
  0  all is well
  1  something is wrong: not ready, refused, or a finding
  2  a flag, a name or a file is wrong
  3  Kubernetes or the broker could not be asked`;

type Handler = (session: Session, options: never) => Promise<Report[]>;
type Flags = Route & Record<string, unknown>;

async function execute(handler: Handler, flags: Flags): Promise<Exit> {
  const kubectl = new Kubectl(kubectlFlags(flags));
  const brokers = new Brokers(kubectl, flags);
  try {
    const reports = await handler({ kubectl, brokers }, flags as never);
    const lines =
      flags.output === 'json'
        ? JSON.stringify({ items: reports.map(({ data }) => data) }, null, 2).split('\n')
        : reports.flatMap((report, index) => (index > 0 ? ['', ...report.lines] : report.lines));
    process.stdout.write(printable(lines));
    process.stderr.write(printable(reports.flatMap(({ remarks = [] }) => remarks)));
    return worstOf(reports.map(({ exit }) => exit));
  } catch (error) {
    process.stderr.write(printable(`error: ${brokers.excuse(error)}`.split('\n')));
    return error instanceof Failure ? error.exit : Exit.unchecked;
  } finally {
    await brokers.close();
  }
}

const choosing = (command: Command) =>
  command
    .argument('[name]', 'a resource; all in the namespace if omitted')
    .option('-A, --all-namespaces', 'look in every namespace')
    .option('-l, --selector <labels>', 'only resources with these labels');

const reading = (command: Command) =>
  command
    .option('-f, --filename <path>', 'a file, a folder, or - for standard input; may be repeated', repeated)
    .option('-R, --recursive', 'read the folders inside a folder too')
    .option('-k, --kustomize <folder>', 'a kustomization');

export async function run(args: string[]): Promise<Exit> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', () => undefined);
  let exit: Exit = Exit.fine;
  const program = new Command('kubectl ocg')
    .description('Looks into OrderedConsumerGroups. It changes nothing.')
    .configureHelp({ showGlobalOptions: true })
    .addHelpText('afterAll', EXIT_CODES)
    .exitOverride();
  for (const option of [...ownOptions, ...kubectlOptions]) program.addOption(option);

  function command(title: string, description: string, handler: Handler): Command {
    const it = program.command(title).description(description);
    return it.action(async () => {
      exit = await execute(handler, { ...it.optsWithGlobals(), name: it.args[0] });
    });
  }

  choosing(command('status', 'event types, pods, partitions and lag, with the reason for each size', status)).option(
    '--no-broker',
    'show only what Kubernetes knows',
  );
  reading(command('plan', 'what applying files would do to topics, pods and order', plan));
  reading(command('import', 'writes a resource for a Deployment that KEDA scales', importConsumers))
    .argument('[name]', 'a Deployment or its ScaledObject; all with a Kafka trigger if omitted')
    .addOption(new Option('--ordering <order>', 'the order to keep').choices(ORDERINGS).default('PerKey'))
    .option('--key <key>', 'the key of a Global event type')
    .option('--group-id <id>', "the group, in place of the trigger's")
    .option('--topic <name>', "a topic, in place of the trigger's; may be repeated", repeated)
    .option('--keep-workload', 'scale the Deployment, and make none')
    .option('--take-topics', "manage the topics too, as Strimzi's KafkaTopics declare them")
    .option('--topics-cluster <name>', "their Strimzi cluster, if the brokers' address does not tell")
    .option('--topics-namespace <name>', "where those are, if not in the namespace of the brokers' address");
  command('keys', 'how the keys of a topic spread, and how many consumers can be busy', keys)
    .argument('[name]', 'a resource, or a topic; all resources in the namespace if omitted')
    .option('--topic <name>', 'only this topic; with --bootstrap-server and no name, Kubernetes is not asked')
    .option('--sample <records>', 'how many of the newest records to read', wholeNumber(1_000_000), 10_000);
  choosing(command('doctor', 'compares topics and brokers with the profile', doctor)).option(
    '--strict',
    'fail on warnings too',
  );

  try {
    await program.parseAsync(args.map(asKubectlReads), { from: 'user' });
    return exit;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? Exit.fine : Exit.usage;
    throw error;
  }
}
