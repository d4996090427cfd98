/** The commands `kubectl ocg replay` and `kubectl ocg skip`, with their flags. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import { z } from 'zod';
import { brokerKindOf, canonicalTopicName } from '../../api/brokers/index.ts';
import { milliseconds } from '../../api/duration.ts';
import type { OffsetTarget } from '../../api/offset-request.ts';
import { topicsOf } from '../../api/resource.ts';
import type { CommandContext, CommandReport } from '../command.ts';
import { withChangeOptions, type ChangeOptions } from '../confirm.ts';
import { findEventType, type EventTypeChoice } from '../event-type.ts';
import { usageError } from '../exit.ts';
import { wholeNumberFromZero } from '../flags.ts';
import { requestMove } from './request.ts';

type MoveOptions = ChangeOptions & EventTypeChoice;

const DURATION = /^(\d+(\.\d+)?(ms|s|m|h))+$/;
const timeWithZone = z.iso.datetime({ offset: true });

/** Reads the value of `--from`. A time without a zone is refused, because it would mean another moment on each laptop. */
export function parseReplayStart(text: string, now: number): OffsetTarget {
  const value = text.trim();
  if (value.toLowerCase() === 'earliest') return { to: 'Earliest' };
  if (value.toLowerCase() === 'latest') return { to: 'Latest' };
  const atTime = (time: number): OffsetTarget => ({ to: 'Time', time: Math.max(0, Math.round(time)) });
  if (DURATION.test(value)) return atTime(now - milliseconds(value));
  // RFC 3339 also allows lower case, and a space in place of the T.
  const time = value.toUpperCase().replace(' ', 'T');
  if (timeWithZone.safeParse(time).success) return atTime(Date.parse(time));
  throw new InvalidArgumentError(
    'Write earliest, latest, a time with its zone such as 2026-05-01T12:00:00Z, or a duration ago in h, m or s such as 2h or 1h30m.',
  );
}

export function addReplayFlags(command: Command): void {
  const from = new Option('--from <start>', 'earliest, latest, an RFC 3339 time, or a duration ago such as 2h');
  withChangeOptions(command)
    .addOption(from.argParser((text) => parseReplayStart(text, Date.now())).conflicts('undo'))
    .option('--undo', 'go back to the offsets from before the last replay or skip');
}

export function addSkipFlags(command: Command): void {
  withChangeOptions(command)
    .option('--topic <name>', 'the topic of the record, if the event type reads several')
    .requiredOption('--partition <number>', 'the partition of the record', wholeNumberFromZero)
    .requiredOption('--offset <number>', 'the offset of the record', wholeNumberFromZero);
}

export async function replay(
  context: CommandContext,
  options: MoveOptions & { from?: OffsetTarget; undo?: boolean },
): Promise<CommandReport[]> {
  const target: OffsetTarget | undefined = options.undo ? { to: 'Previous' } : options.from;
  if (!target) throw usageError('say where to replay from: pass --from, or --undo');
  const { resource, eventType } = await findEventType(context.kubectl, options);
  return [await requestMove(context.kubectl, resource, eventType.name, target, options)];
}

export async function skip(
  context: CommandContext,
  options: MoveOptions & { topic?: string; partition: number; offset: number },
): Promise<CommandReport[]> {
  const { resource, eventType } = await findEventType(context.kubectl, options);
  const topics = topicsOf(eventType);
  const onlyTopic = topics.length === 1 ? topics[0] : undefined;
  const topic =
    options.topic === undefined ? onlyTopic : canonicalTopicName(brokerKindOf(resource.spec), options.topic);
  if (topic === undefined || !topics.includes(topic)) throw usageError(`pass --topic with one of ${topics.join(', ')}`);
  const { partition, offset } = options;
  return [
    await requestMove(
      context.kubectl,
      resource,
      eventType.name,
      { to: 'PastRecord', topic, partition, offset },
      options,
    ),
  ];
}
