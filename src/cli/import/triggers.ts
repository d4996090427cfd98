/** Works out which cluster, consumer group and topics a consumer reads, from its KEDA triggers and the user's flags. */
import { isDeepStrictEqual } from 'node:util';
import { usageError } from '../exit.ts';
import { readAppSettings, type AppSettings } from './app-settings.ts';
import { ConnectionConverter } from './connection.ts';
import type { ImportContext } from './context.ts';
import { noteDropped } from './dropped-settings.ts';
import { isCronTrigger, isKafkaTrigger, type KedaTrigger } from './keda.ts';
import type { ImportNotes } from './notes.ts';
import { readParameters, takeParameter, type TriggerParameters } from './parameters.ts';
import { ValueResolver, type ResolvedValue } from './value-resolver.ts';

/** The flags that replace what the triggers say. */
export interface TriggerOverrides {
  groupId?: string | undefined;
  topic?: string[] | undefined;
  bootstrapServer?: string | undefined;
}

/**
 * The import never guesses a group or a topic. With the wrong group the consumer would lose its offsets, and with the
 * wrong topic it would be scaled by the wrong lag.
 */
function requireValue(value: ResolvedValue | undefined, what: string, flag: string, { finder }: ImportContext): string {
  const text = value?.text?.trim();
  if (text) return text;
  const fact = value ? `${value.origin} was not found in ${finder.location}` : 'no Kafka trigger names it';
  throw usageError(`the ${what} is unknown, since ${fact}: pass ${flag}`);
}

/** KEDA's `offsetResetPolicy` defaults to `latest`. */
function startFromOf(resetPolicy: ResolvedValue | undefined): AppSettings['startFrom'] {
  const text = resetPolicy ? resetPolicy.text?.trim() : 'latest';
  if (text === 'earliest') return 'Earliest';
  return text === 'latest' ? 'Latest' : 'Unknown';
}

function parseKafkaTrigger(parameters: TriggerParameters) {
  const servers = parameters.get('bootstrapServers') ?? parameters.get('brokerList');
  return {
    parameters,
    address: servers?.text,
    /** Tells the clusters of two triggers apart, even if the Secret with the address cannot be read. */
    cluster: servers?.text ?? servers?.secret,
    group: takeParameter(parameters, 'consumerGroup'),
    topic: takeParameter(parameters, 'topic'),
    startFrom: startFromOf(takeParameter(parameters, 'offsetResetPolicy')),
  };
}

type ParsedKafkaTrigger = ReturnType<typeof parseKafkaTrigger>;

/** A group whose name cannot be read is identified by where that name comes from. */
const groupAndClusterOf = ({ group, cluster }: ParsedKafkaTrigger) => [group?.text ?? group, cluster];

/**
 * The operator commits a new group's initial offsets itself. If the triggers and the application disagree on where to
 * start, the resource keeps its default of Earliest, which skips no records.
 */
function chooseStartFrom(triggers: ParsedKafkaTrigger[], app: AppSettings, notes: ImportNotes): 'Latest' | undefined {
  const values = new Set([...triggers, app].flatMap(({ startFrom }) => startFrom ?? []));
  if (values.size > 1 || values.has('Unknown')) {
    notes.notCarried.add(
      "offsetResetPolicy (latest if omitted): it disagrees with the pod's auto.offset.reset, or one of them cannot be read, so startFrom is Earliest",
    );
  }
  return values.size === 1 && values.has('Latest') ? 'Latest' : undefined;
}

/**
 * The resource has one connection, so a parameter of another trigger is dropped if it differs from the main trigger's.
 */
function noteDifferences(main: ParsedKafkaTrigger, others: ParsedKafkaTrigger[], notes: ImportNotes): void {
  for (const [name, value] of others.flatMap(({ parameters }) => [...parameters])) {
    const mainValue = main.parameters.get(name);
    const isSame = isDeepStrictEqual([mainValue?.text, mainValue?.secret], [value.text, value.secret]);
    if (!isSame && !['bootstrapServers', 'brokerList'].includes(name)) noteDropped(notes, name, value.text);
  }
}

/**
 * An event type has one cluster and one group. The main trigger is the one for `--group-id`, or else the first.
 * Triggers with the same cluster and group are merged with it, and all others except cron triggers are reported as
 * dropped.
 */
async function selectTriggers(triggers: KedaTrigger[], groupId: string | undefined, context: ImportContext) {
  const { notCarried } = context.notes;
  const read = async (trigger: KedaTrigger) => parseKafkaTrigger(await readParameters(trigger, context));
  const kafkaTriggers = await Promise.all(triggers.filter(isKafkaTrigger).map(read));
  const requested = kafkaTriggers.find(({ group }) => groupId !== undefined && group?.text?.trim() === groupId);
  const main = requested ?? kafkaTriggers[0] ?? parseKafkaTrigger(new Map());
  const merged = kafkaTriggers.filter((it) => isDeepStrictEqual(groupAndClusterOf(it), groupAndClusterOf(main)));

  const loadTriggers = triggers.filter((it) => !isCronTrigger(it));
  for (const { type } of loadTriggers.filter((it) => !isKafkaTrigger(it))) {
    notCarried.add(
      `the ${type} trigger: the operator scales by lag only; to keep using KEDA, set scaling.mode to External`,
    );
  }
  for (const { topic } of kafkaTriggers.filter((it) => !merged.includes(it))) {
    notCarried.add(
      `the trigger on topic ${topic?.text ?? '(any)'}: an event type has one cluster and one group; choose the group with --group-id`,
    );
  }
  return { main, merged, hasOtherTriggers: merged.length < loadTriggers.length };
}

export async function convertTriggers(triggers: KedaTrigger[], overrides: TriggerOverrides, context: ImportContext) {
  const { notes, finder, namespace, deployment } = context;
  const { main, merged, hasOtherTriggers } = await selectTriggers(triggers, overrides.groupId, context);
  const hasKafkaTrigger = merged.length > 0;

  const groupId = overrides.groupId ?? requireValue(main.group, 'consumer group', '--group-id', context);
  // Without a Kafka trigger, `main` is empty, and requiring its topic produces the error that asks for `--topic`.
  const topicSources = hasKafkaTrigger ? merged : [main];
  const topicLists =
    overrides.topic ?? topicSources.map(({ topic }) => requireValue(topic, 'topic', '--topic', context));
  noteDifferences(main, merged, notes);

  const containers = deployment?.spec.template.spec.containers ?? [];
  const app = await readAppSettings(containers, new ValueResolver(finder, namespace));
  // A trigger shows how to connect to the brokers, so variables that cannot be read fail the import only if there is
  // none.
  const severity = hasKafkaTrigger ? notes.remarks : notes.notCarried;
  for (const source of app.unreadable) {
    severity.add(
      `${source} is not in ${finder.location}: check that it sets no TLS, SASL or auto.offset.reset for the application`,
    );
  }

  const connection = new ConnectionConverter(main.parameters, context);
  const kafka = connection.convert(overrides.bootstrapServer, app);
  for (const [name, { text }] of main.parameters) noteDropped(notes, name, text);
  return {
    kafka,
    /** The address may come from a Secret, so it must not be printed. */
    address: overrides.bootstrapServer ?? main.address,
    toFillIn: connection.toFillIn,
    groupId,
    startFrom: chooseStartFrom(merged, app, notes),
    topics: [...new Set(topicLists.flatMap((list) => list.match(/[^,\s]+/g) ?? []))],
    hasOtherTriggers,
  };
}
