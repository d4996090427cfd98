/** Tells enough of a failed round to diagnose it, since the sandbox takes its logs with it. */
import type { Handled, Harm, History } from './checker/history.ts';
import type { Round } from './round.ts';

const EXAMPLES = 3;
const LOG_LINES = 15;

type Entry = { at: number; text: string };

/** One line for each kind of harm to each event type. */
export function summarize(harms: Harm[]): string[] {
  const groups = Map.groupBy(harms, ({ reader, kind }) => `${kind} by ${reader}`);
  return [...groups].map(([what, { length }]) => `${length} records ${what}`);
}

function consumerEntries({ events }: History): Entry[] {
  const handled = events.filter((event): event is Handled => event.kind === 'handled');
  return [...Map.groupBy(handled, ({ pid }) => pid)].flatMap(([pid, own]) => {
    const first = own[0];
    const last = own.at(-1);
    if (!first || !last) return [];
    const who = `pid ${pid} (${first.reader}, ${first.ordering}, group ${first.group})`;
    return [
      { at: first.at, text: `pod     ${who} handles its first record, #${first.id}` },
      { at: last.at, text: `pod     pid ${pid} handles the last of ${own.length}, #${last.id}` },
    ];
  });
}

function statusEntries({ statuses }: History): Entry[] {
  // A message that differs from the one before only in its figures, such as a countdown, is left out.
  const shape = (summary = '') => summary.replace(/\b\d+\b/g, '');
  return statuses
    .filter(({ summary }) => summary !== '')
    .filter(({ summary }, index, all) => shape(summary) !== shape(all[index - 1]?.summary))
    .map(({ at, summary }) => ({ at, text: `status  ${summary}` }));
}

export function reportOf(round: Round, history: History, violations: Harm[]): string {
  const { model, journal, environment } = round;
  const began = journal.notes[0]?.at ?? 0;
  const clock = (at: number) => `${((at - began) / 1000).toFixed(1)}s`;
  const describe = ({ kind, reader, record, detail }: Harm) => {
    const { id, key, cluster, topic, partition, offset, at } = record;
    const times = history.events.filter((it) => it.kind === 'handled' && it.id === id && it.reader === reader);
    const where = `key ${key}, ${cluster} ${topic}/${partition}@${offset}`;
    const when = `sent ${clock(at)}, handled ${times.map((it) => clock(it.at)).join(' and ') || 'never'}`;
    return `${kind} by ${reader}: #${id} (${where}, ${when}): ${detail}`;
  };
  const examples = [...Map.groupBy(violations, ({ reader, kind }) => `${reader} ${kind}`).values()].flatMap((harms) =>
    harms.filter((_, index) => index < EXAMPLES - 1 || index === harms.length - 1).map(describe),
  );
  const timeline = [
    ...journal.notes.map(({ at, text }) => ({ at, text: `CHANGE  ${text}` })),
    ...statusEntries(history),
    ...consumerEntries(history),
  ].sort((one, other) => one.at - other.at);
  const podErrors = round.podLogs().flatMap((log) => log.match(/^[^{\n].*$/gm) ?? []);
  const operatorLog = environment.sandbox.operator?.logs().split('\n') ?? [];

  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? [title, ...lines.map((it) => `  ${it}`)] : [];
  return [
    ...section('Records:', examples),
    ...section(
      `Timeline, from ${new Date(began).toISOString()}:`,
      timeline.map(({ at, text }) => `${clock(at).padStart(6)} ${text}`),
    ),
    ...section(
      'Last status of the event types:',
      round.resource.status?.eventTypes?.map((it) => JSON.stringify(it)) ?? [],
    ),
    ...section("The end of the pods' errors:", podErrors.slice(-LOG_LINES)),
    ...section(
      "The end of the operator's log:",
      operatorLog.filter((it) => it.includes(model.namespace)).slice(-LOG_LINES),
    ),
  ]
    .join('\n')
    .replaceAll(`${model.namespace}.`, '');
}
