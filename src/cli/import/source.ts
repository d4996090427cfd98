/** Which cluster, group and topics a consumer reads, by its triggers and the user's flags. */
import { isDeepStrictEqual } from 'node:util';
import { Exit, Failure } from '../outcome.ts';
import { Connection } from './connection.ts';
import { isKafka, parametersOf, take, type Parameters, type Surroundings, type Trigger } from './keda.ts';
import { isCron } from './schedules.ts';
import { dropped } from './scaling.ts';
import type { Value } from './values.ts';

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

function sourceOf(parameters: Parameters) {
  const { text, secret } = { ...(parameters.get('bootstrapServers') ?? parameters.get('brokerList')) };
  return {
    parameters,
    servers: text ?? secret,
    group: take(parameters, 'consumerGroup'),
    topic: take(parameters, 'topic'),
  };
}

export async function readSource(triggers: Trigger[], overrides: Overrides, around: Surroundings) {
  const { notes } = around;
  const all = await Promise.all(triggers.filter(isKafka).map(async (it) => sourceOf(await parametersOf(it, around))));
  const main = all.find(({ group }) => group?.text?.trim() === overrides.groupId) ?? all[0] ?? sourceOf(new Map());
  const own = all.filter(({ group, servers }) =>
    isDeepStrictEqual([group?.text ?? group, servers], [main.group?.text ?? main.group, main.servers]),
  );
  for (const { type } of triggers.filter((it) => !isKafka(it) && !isCron(it)))
    notes.add(`the ${type} trigger: only lag decides the size; to leave that to KEDA, set scaling.mode to External`);
  for (const { topic } of all.filter((it) => !own.includes(it)))
    notes.add(
      `the trigger on topic ${topic?.text ?? '(any)'}: an event type has one cluster and one group; choose with --group-id`,
    );

  const groupId = overrides.groupId ?? required(main.group, 'consumer group', '--group-id', around);
  const topics =
    overrides.topic ?? (own.length > 0 ? own : [main]).map(({ topic }) => required(topic, 'topic', '--topic', around));
  const connection = new Connection(main.parameters);
  const kafka = connection.spec(overrides.bootstrapServer);
  const latest = take(main.parameters, 'offsetResetPolicy')?.text === 'latest';
  for (const name of main.parameters.keys()) notes.add(dropped(name));
  return {
    ...{ kafka, gaps: connection.gaps, groupId, startFrom: latest ? 'Latest' : undefined },
    topics: [...new Set(topics.flatMap((list) => list.match(/[^,\s]+/g) ?? []))],
    otherWork: own.length < triggers.filter((it) => !isCron(it)).length,
  };
}
