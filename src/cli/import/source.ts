/** Which cluster, group and topics a consumer reads, by its triggers and the user's flags. */
import { isDeepStrictEqual } from 'node:util';
import { Exit, Failure } from '../outcome.ts';
import { Connection } from './connection.ts';
import { noteDropped } from './dropped.ts';
import { isKafka, parametersOf, take, type Parameters, type Surroundings, type Trigger } from './keda.ts';
import type { Notes } from './notes.ts';
import { ownSettingsOf, type OwnSettings } from './own-settings.ts';
import { isCron } from './schedules.ts';
import { Values, type Value } from './values.ts';

export interface Overrides {
  groupId?: string | undefined;
  topic?: string[] | undefined;
  bootstrapServer?: string | undefined;
}

/** A guess would start the consumer afresh, or watch the wrong lag. */
function required(value: Value | undefined, what: string, flag: string, { inventory }: Surroundings): string {
  const text = value?.text?.trim();
  if (text) return text;
  const fact = value ? `${value.origin} was not found in ${inventory.place}` : 'no Kafka trigger names it';
  throw new Failure(Exit.usage, `the ${what} is unknown, since ${fact}: pass ${flag}`);
}

/** KEDA's default is latest. */
function startBy(policy: Value | undefined): OwnSettings['startFrom'] {
  const text = policy ? policy.text?.trim() : 'latest';
  if (text === 'earliest') return 'Earliest';
  return text === 'latest' ? 'Latest' : 'Unknown';
}

function sourceOf(parameters: Parameters) {
  const { text, secret } = { ...(parameters.get('bootstrapServers') ?? parameters.get('brokerList')) };
  return {
    parameters,
    address: text,
    servers: text ?? secret,
    group: take(parameters, 'consumerGroup'),
    topic: take(parameters, 'topic'),
    startFrom: startBy(take(parameters, 'offsetResetPolicy')),
  };
}

type Source = ReturnType<typeof sourceOf>;

/** The operator commits the first offsets itself, so where two settings differ, it takes the one that skips nothing. */
function startOf(triggers: Source[], own: OwnSettings, { lost }: Notes): 'Latest' | undefined {
  const wishes = new Set([...triggers, own].flatMap(({ startFrom }) => startFrom ?? []));
  if (wishes.size > 1 || wishes.has('Unknown'))
    lost.add(
      "offsetResetPolicy, which is latest if omitted: it and the pod's auto.offset.reset disagree, or one cannot be read, so startFrom is Earliest",
    );
  return wishes.size === 1 && wishes.has('Latest') ? 'Latest' : undefined;
}

/** The resource has one login, so the settings of a further trigger are lost wherever they differ from the first's. */
function noteDifferences(main: Source, others: Source[], notes: Notes): void {
  for (const [name, value] of others.flatMap(({ parameters }) => [...parameters])) {
    const first = main.parameters.get(name);
    const isSame = isDeepStrictEqual([first?.text, first?.secret], [value.text, value.secret]);
    if (!isSame && !['bootstrapServers', 'brokerList'].includes(name)) noteDropped(notes, name, value.text);
  }
}

export async function readSource(triggers: Trigger[], overrides: Overrides, around: Surroundings) {
  const { notes, inventory, namespace } = around;
  const all = await Promise.all(triggers.filter(isKafka).map(async (it) => sourceOf(await parametersOf(it, around))));
  const main = all.find(({ group }) => group?.text?.trim() === overrides.groupId) ?? all[0] ?? sourceOf(new Map());
  const own = all.filter(({ group, servers }) =>
    isDeepStrictEqual([group?.text ?? group, servers], [main.group?.text ?? main.group, main.servers]),
  );
  const work = triggers.filter((it) => !isCron(it));
  for (const { type } of work.filter((it) => !isKafka(it)))
    notes.lost.add(
      `the ${type} trigger: only lag decides the size; to leave that to KEDA, set scaling.mode to External`,
    );
  for (const { topic } of all.filter((it) => !own.includes(it)))
    notes.lost.add(
      `the trigger on topic ${topic?.text ?? '(any)'}: an event type has one cluster and one group; choose with --group-id`,
    );

  const groupId = overrides.groupId ?? required(main.group, 'consumer group', '--group-id', around);
  const topics =
    overrides.topic ?? (own.length > 0 ? own : [main]).map(({ topic }) => required(topic, 'topic', '--topic', around));
  noteDifferences(main, own, notes);
  const settings = await ownSettingsOf(
    around.deployment?.spec.template.spec.containers ?? [],
    new Values(inventory, namespace),
  );
  // A trigger shows how the brokers are reached, whatever else the pod's variables hold.
  for (const source of settings.unreadable)
    notes[own.length > 0 ? 'remarks' : 'lost'].add(
      `${source} is not in ${inventory.place}: check that it sets no TLS, SASL or auto.offset.reset for the application`,
    );
  const connection = new Connection(main.parameters, around);
  const kafka = connection.spec(overrides.bootstrapServer, settings);
  for (const [name, { text }] of main.parameters) noteDropped(notes, name, text);
  return {
    kafka,
    /** It may be from a Secret, and must not be printed. */
    address: overrides.bootstrapServer ?? main.address,
    gaps: connection.gaps,
    groupId,
    startFrom: startOf(own, settings, notes),
    topics: [...new Set(topics.flatMap((list) => list.match(/[^,\s]+/g) ?? []))],
    otherWork: own.length < work.length,
  };
}
