/** Reads from the broker what a redrive would send, and where to. It changes nothing. */
import { groupIdOf } from '../../api/resource.ts';
import { driverOf } from '../../drivers/index.ts';
import type { LogAdminClient } from '../../model/admin-client.ts';
import { answer, BrokerError, missingTopic } from '../../model/broker-error.ts';
import type { Replies } from '../../model/inquiry.ts';
import type { RedriveBatch, RedriveSource } from '../../model/records.ts';
import { historyIn } from '../../plan/growth/history.ts';
import { valuesOf } from '../../plan/topics/config.ts';
import type { ChosenEventType } from '../event-type.ts';
import { CommandError, ExitCode } from '../exit.ts';
import { oldestFirst, selectLetters, type DeadLetter, type LetterSelection } from './letters.ts';
import { letterPlacer, type GrowthMarks, type TopicLayout } from './placement.ts';

/** How many of a grown topic's newest records are read to see where its keys go today. */
const SAMPLE_RECORDS = 10_000;

export interface RedriveSettings {
  deadLetterTopic: string;
  count: number;
  samePartition?: boolean | undefined;
}

export interface RedriveProposal extends Pick<LetterSelection, 'notSent' | 'hasMore'> {
  /** In the order in which they are sent. */
  letters: (DeadLetter & { toPartition: number })[];
  /** The topics that the letters go to. */
  targets: { name: string; partitions: number; compacted: boolean }[];
  batch: RedriveBatch;
}

export const refusal = (message: string) => new CommandError(ExitCode.findings, message);

async function readLetters(admin: LogAdminClient, chosen: ChosenEventType, source: RedriveSource, count: number) {
  const { deadLetterTopic: topic } = source;
  const from = await admin.redrives.progress(source);
  const partitions = (await admin.bounds(topic)).map((bounds, partition) => {
    const name = `partition ${partition} of topic "${topic}"`;
    if (!bounds) throw new BrokerError('Unavailable', `${name} has no leader: wait, and check the brokers if it lasts`);
    const next = from[partition] ?? 0;
    if (next > bounds.end) {
      const fact = `${name} has lost records, since it ends at offset ${bounds.end} and an earlier run reached ${next}`;
      throw refusal(`${fact}: reset the offsets of the group that stores the progress`);
    }
    return admin.redrives.read(topic, partition, Math.max(next, bounds.start), bounds.stable);
  });
  const selection = await selectLetters(chosen, oldestFirst(partitions), count);
  const to = partitions.map((_, partition) => selection.reached.get(partition) ?? from[partition]);
  return { ...selection, from, to };
}

async function readLayout(admin: LogAdminClient, { resource }: ChosenEventType, topic: string): Promise<TopicLayout> {
  const facts = await admin.topic(topic);
  if (!facts) throw missingTopic(topic);
  const partitions = facts.partitions.length;
  const saved = await answer(admin.inquire({ ask: 'History', topic }) as Promise<Replies['History']>);
  if (!saved.known && saved.problem.kind !== 'Denied') throw new BrokerError(saved.problem.kind, saved.problem.message);
  const [history] = [saved.known ? saved.value : undefined, historyIn(resource, topic)]
    .filter((it) => it !== undefined)
    .filter(({ topicId }) => topicId === facts.id)
    .sort((a, b) => b.serial - a.serial);
  const { growth, boundary, earlier = [] } = history ?? {};

  if (growth && growth.phase !== 'Failed')
    throw refusal(`topic "${topic}" is gaining partitions, which moves its keys: wait until the resource is Ready`);

  const boundaries: GrowthMarks[] = boundary ? [...earlier, boundary] : [];
  const accepted = resource.status.topics?.find(({ name }) => name === topic)?.acceptedPartitions;
  const from = growth?.from ?? boundary?.to ?? accepted ?? partitions;
  // If the operator has recorded no marks for a growth, any record of the old partitions may be from before it.
  if (from < partitions) boundaries.push({ from, to: partitions, marks: Array.from({ length: from }, () => Infinity) });
  const samples = boundaries.length > 0 ? await admin.sample(topic, SAMPLE_RECORDS) : [];
  return { partitions, boundaries, samples };
}

/** The user may lack the right to read the topic's config. The warning about compaction is then left out. */
async function isCompacted(admin: LogAdminClient, { resource }: ChosenEventType, topic: string): Promise<boolean> {
  const driver = driverOf(resource.spec);
  const config = await answer(admin.topicConfig(topic, driver.retentionKeys));
  return config.known && driver.isCompacted(valuesOf(config.value));
}

function placeLetters(letters: DeadLetter[], layout: TopicLayout, mayUseSamePartition: boolean) {
  const place = letterPlacer(layout);
  return letters.map((letter) => {
    const { topic, partition, offset } = letter.origin;
    // A header may name a partition that does not exist, and the letter must not block the others for good.
    const toPartition = place(letter) ?? (mayUseSamePartition ? partition % layout.partitions : undefined);
    if (toPartition !== undefined) return { ...letter, toPartition };
    throw refusal(
      `the partitions of topic "${topic}" have changed since offset ${offset} of partition ${partition} was written, and nothing shows where its key goes today: pass --same-partition to send such letters to the partition that they came from`,
    );
  });
}

export async function proposeRedrive(
  admin: LogAdminClient,
  chosen: ChosenEventType,
  { deadLetterTopic, count, samePartition = false }: RedriveSettings,
): Promise<RedriveProposal> {
  const { resource, eventType } = chosen;
  const source = { groupId: groupIdOf(resource, eventType), deadLetterTopic };
  const { notSent, hasMore, from, to, ...selection } = await readLetters(admin, chosen, source, count);

  const letters: RedriveProposal['letters'] = [];
  const targets: RedriveProposal['targets'] = [];
  for (const [name, ofTopic] of Map.groupBy(selection.letters, ({ origin }) => origin.topic)) {
    const layout = await readLayout(admin, chosen, name);
    letters.push(...placeLetters(ofTopic, layout, samePartition));
    targets.push({ name, partitions: layout.partitions, compacted: await isCompacted(admin, chosen, name) });
  }
  const records = letters.map((it) => ({ ...it.original, topic: it.origin.topic, partition: it.toPartition }));
  return { letters, targets, notSent, hasMore, batch: { ...source, records, from, to } };
}

/** The user may take any time to answer, so this is checked again just before the letters are sent. */
export async function assertPartitionsUnchanged(admin: LogAdminClient, { targets }: RedriveProposal): Promise<void> {
  for (const { name, partitions } of targets) {
    if ((await admin.topic(name))?.partitions.length === partitions) continue;
    throw refusal(`nothing was sent, because the partitions of topic "${name}" have changed: run the command again`);
  }
}
