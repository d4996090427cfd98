/** Defines the plugin's commands with their flags and help, runs the chosen command, and prints its reports. */
import { Command, CommanderError, Option } from 'commander';
import { ORDERINGS } from '../api/names.ts';
import { PluginAdminClients, type ConnectionFlags } from './admin-clients.ts';
import type { CommandContext, CommandReport } from './command.ts';
import { withChangeOptions } from './confirm.ts';
import { doctor } from './doctor.ts';
import { combineExitCodes, CommandError, ExitCode } from './exit.ts';
import {
  collectValues,
  kubectlFlags,
  kubectlOptions,
  normalizeArgument,
  pluginOptions,
  wholeNumberFromZero,
  wholeNumberUpTo,
} from './flags.ts';
import { importConsumers } from './import/command.ts';
import { keys } from './keys/command.ts';
import { Kubectl } from './kubectl.ts';
import { addReplayFlags, addSkipFlags, replay, skip } from './move-offsets/commands.ts';
import { peek } from './peek/command.ts';
import { plan } from './plan/command.ts';
import { redrive } from './redrive/command.ts';
import { status } from './status/command.ts';
import { printable } from './text.ts';

const EXIT_CODES_HELP = `
Exit codes:
  0  no problem was found
  1  a problem was found, such as a resource that is not ready or a change that would be refused
  2  a flag, a name or a file is invalid
  3  the check could not be made, because Kubernetes or the broker did not answer or denied access`;

const DEFAULT_SAMPLE_RECORDS = 10_000;
const MAX_SAMPLE_RECORDS = 1_000_000;
const MAX_PEEK_RECORDS = 1000;
const MAX_REDRIVE_LETTERS = 10_000;

/** Each command declares its own type of options, and `never` is the parameter type that fits all of them. */
type CommandHandler = (context: CommandContext, options: never) => Promise<CommandReport[]>;
type ParsedFlags = ConnectionFlags & Record<string, unknown>;

function outputLines(reports: CommandReport[], format: unknown): string[] {
  if (format === 'json') return JSON.stringify({ items: reports.map(({ data }) => data) }, null, 2).split('\n');
  // An empty line separates one report from the next.
  return reports.flatMap((report, index) => (index > 0 ? ['', ...report.lines] : report.lines));
}

async function execute(handler: CommandHandler, flags: ParsedFlags): Promise<ExitCode> {
  const kubectl = new Kubectl(kubectlFlags(flags));
  const admins = new PluginAdminClients(kubectl, flags);
  try {
    const reports = await handler({ kubectl, admins }, flags as never);
    process.stdout.write(printable(outputLines(reports, flags.output)));
    process.stderr.write(printable(reports.flatMap(({ stderrLines = [] }) => stderrLines)));
    return combineExitCodes(reports.map(({ exitCode }) => exitCode));
  } catch (error) {
    process.stderr.write(printable(`error: ${admins.messageOrRethrow(error)}`.split('\n')));
    return error instanceof CommandError ? error.exitCode : ExitCode.unchecked;
  } finally {
    await admins.close();
  }
}

function addFilterFlags(command: Command): void {
  command
    .argument('[name]', 'the name of a resource; if omitted, all resources in the namespace')
    .option('-A, --all-namespaces', 'look in every namespace')
    .option('-l, --selector <labels>', 'only resources with these labels');
}

function addFileFlags(command: Command): void {
  command
    .option('-f, --filename <path>', 'a file, a folder, or - for standard input; may be repeated', collectValues)
    .option('-R, --recursive', 'also read the subfolders of a folder')
    .option('-k, --kustomize <folder>', 'a folder with a kustomization to build');
}

function addImportFlags(command: Command): void {
  const ordering = new Option('--ordering <order>', 'the ordering of the event type');
  command
    .argument('[name]', 'a Deployment or its ScaledObject; if omitted, every ScaledObject with a Kafka trigger')
    .addOption(ordering.choices(ORDERINGS).default('PerKey'))
    .option('--key <key>', 'the record key of a Global event type')
    .option('--group-id <id>', "use this consumer group instead of the trigger's")
    .option('--topic <name>', "use this topic instead of the trigger's; may be repeated", collectValues)
    .option('--keep-workload', 'scale the existing Deployment instead of replacing it')
    .option('--take-topics', "also manage the topics, with the settings of Strimzi's KafkaTopics")
    .option(
      '--topics-cluster <name>',
      "the Strimzi cluster of the KafkaTopics, if the brokers' address does not show it",
    )
    .option('--topics-namespace <name>', "the namespace of the KafkaTopics, if it is not that of the brokers' address");
}

function addKeysFlags(command: Command): void {
  const sampleSize = wholeNumberUpTo(MAX_SAMPLE_RECORDS);
  command
    .argument('[name]', 'the name of a resource or a topic; if omitted, all resources in the namespace')
    .option('--topic <name>', 'only this topic; with --bootstrap-server and no name, Kubernetes is not needed')
    .option('--sample <records>', 'how many of the newest records to read', sampleSize, DEFAULT_SAMPLE_RECORDS);
}

function addEventTypeFlags(command: Command): Command {
  return command
    .argument('<name>', 'the name of a resource')
    .requiredOption('--event-type <name>', 'the name of one of its event types');
}

function addPeekFlags(command: Command): void {
  addEventTypeFlags(command)
    .option('--topic <name>', "only this one of the event type's topics")
    .option('--partition <number>', 'only this partition', wholeNumberFromZero)
    .option('--offset <number>', 'show every record from this offset on, whether or not it waits', wholeNumberFromZero)
    .option('--count <records>', 'how many records to show of each partition', wholeNumberUpTo(MAX_PEEK_RECORDS), 1);
}

function addRedriveFlags(command: Command): void {
  const count = wholeNumberUpTo(MAX_REDRIVE_LETTERS);
  addEventTypeFlags(command)
    .option('--dead-letter-topic <name>', "if omitted, the resource's one topic that no event type reads")
    .option('--count <letters>', 'the most letters to send, oldest first', count, MAX_REDRIVE_LETTERS)
    .option('--same-partition', "if a key's present partition is unknown, use the one that the letter came from");
  withChangeOptions(command);
}

export async function run(args: string[]): Promise<ExitCode> {
  // A reader such as `head` may close the pipe before all output is written, which is not an error.
  process.stdout.on('error', () => undefined);
  let exitCode: ExitCode = ExitCode.ok;
  const program = new Command('kubectl ocg')
    .description('Inspects and repairs OrderedConsumerGroups. A command that changes something asks first.')
    .configureHelp({ showGlobalOptions: true })
    .addHelpText('afterAll', EXIT_CODES_HELP)
    .exitOverride();
  for (const option of [...pluginOptions, ...kubectlOptions]) program.addOption(option);

  function addCommand(name: string, handler: CommandHandler, description: string): Command {
    const command = program.command(name).description(description);
    return command.action(async () => {
      exitCode = await execute(handler, { ...command.optsWithGlobals(), name: command.args[0] });
    });
  }

  const statusCommand = addCommand('status', status, 'show event types, pods, partitions, lag and scaling decisions');
  addFilterFlags(statusCommand);
  statusCommand.option('--no-broker', 'do not connect to the broker, and show only what Kubernetes knows');

  const planCommand = addCommand('plan', plan, 'show what applying the files would do to topics, pods and order');
  addFileFlags(planCommand);

  const importCommand = addCommand('import', importConsumers, 'print a resource for a Deployment that KEDA scales');
  addFileFlags(importCommand);
  addImportFlags(importCommand);

  const keysCommand = addCommand(
    'keys',
    keys,
    "show how a topic's keys are spread, and how many consumers can be busy",
  );
  addKeysFlags(keysCommand);

  const doctorCommand = addCommand('doctor', doctor, "check topic and broker settings against the resource's profile");
  addFilterFlags(doctorCommand);
  doctorCommand.option('--strict', 'fail on warnings too');

  addReplayFlags(
    addEventTypeFlags(
      addCommand('replay', replay, 'have an event type read again from an earlier time, or jump ahead'),
    ),
  );
  addSkipFlags(addEventTypeFlags(addCommand('skip', skip, 'have an event type pass over one record')));
  addPeekFlags(addCommand('peek', peek, 'show the records that wait for an event type'));
  addRedriveFlags(addCommand('redrive', redrive, "list an event type's dead letters, and send them back"));

  try {
    await program.parseAsync(args.map(normalizeArgument), { from: 'user' });
    return exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? ExitCode.ok : ExitCode.usage;
  }
}
