/**
 * The only excuses for harm. Each needs a cause that accounts for the very record, and a person's acceptance of a
 * message that has a matching reason and names the topic or the event type. A record that a replay or a skip
 * has reported as passed over needs no acceptance, since the person confirmed that command.
 */
import {
  sameTopic,
  type Acceptance,
  type Cause,
  type Handling,
  type History,
  type Reader,
  type Sent,
} from './history.ts';

/** The operator polls an idle group every 15 s, which is its slowest poll. The rest allows for a busy machine. */
export const REPORT_WITHIN_MS = 20_000;

/** A report of these kinds that names one event type says nothing of the topic's other readers. */
const OF_ONE_GROUP = ['RecordsLost', 'OffsetsMoved', 'OffsetOutOfRange', 'CrossesGrowth'];

const ABANDONED = ['Draining', 'HandOverBlocked'];

function wasGreenBetween({ statuses }: History, from: number, to: number): boolean {
  return (
    from < to && statuses.some(({ at, green }, index) => green && at < to && (statuses[index + 1]?.at ?? to) > from)
  );
}

/** Finds acceptances that concern one record of one reader. */
function acceptancesFor(history: History, reader: Reader, record: Sent) {
  const isAboutAnother = ({ reason, message }: Acceptance) =>
    OF_ONE_GROUP.includes(reason) && history.readers.some(({ id }) => message.includes(id));
  const relevant = history.acceptances.filter(
    (it) => it.message.includes(reader.id) || (it.message.includes(record.topic) && !isAboutAnother(it)),
  );
  const since = (time: number, reasons: string[]) =>
    relevant.find(({ at, reason }) => at >= time && reasons.includes(reason));
  return {
    /** The operator held a change, and the person let it go ahead. */
    since,
    /** The harm was reported in time, and the resource was not green again until the person accepted it. */
    reported: (harmedAt: number, reasons: string[]): Acceptance | undefined => {
      const acceptance = since(harmedAt, reasons);
      return acceptance && !wasGreenBetween(history, harmedAt + REPORT_WITHIN_MS, acceptance.at)
        ? acceptance
        : undefined;
    },
  };
}

export function destroys(cause: Cause, record: Sent): boolean {
  if (!sameTopic(cause, record)) return false;
  if (cause.kind === 'topicDeleted') return cause.incarnation === record.incarnation;
  if (cause.kind !== 'truncated' || cause.incarnation !== record.incarnation) return false;
  return record.offset < (cause.logStartOffsets[record.partition] ?? 0);
}

function movesPast(cause: Extract<Cause, { reader: string }>, reader: Reader, record: Sent): boolean {
  return (
    cause.reader === reader.id &&
    cause.incarnation === record.incarnation &&
    record.offset >= (cause.from[record.partition] ?? Infinity) &&
    record.offset < (cause.to[record.partition] ?? 0)
  );
}

/** A running consumer may carry its position over to the topic that replaces a deleted one, until that is accepted. */
function excuseAfterDeletion(history: History, reader: Reader, record: Sent, cause: Cause): Acceptance | undefined {
  if (cause.kind !== 'topicDeleted' || record.incarnation !== cause.incarnation + 1) return undefined;
  const { reported } = acceptancesFor(history, reader, record);
  const withinOldLog = history.sent.some(
    (old) => destroys(cause, old) && old.partition === record.partition && old.offset >= record.offset,
  );
  const acceptances = [reported(cause.at, ['DataLost']), reported(cause.at, ['OffsetOutOfRange'])];
  return acceptances.find((acceptance) => withinOldLog && acceptance && record.at <= acceptance.at);
}

function lossExcusedBy(history: History, reader: Reader, record: Sent, cause: Cause): Acceptance | undefined {
  const { since, reported } = acceptancesFor(history, reader, record);
  switch (cause.kind) {
    case 'topicLeft': {
      const abandoned = since(Math.max(cause.at, record.at), ABANDONED);
      return abandoned ?? (record.at > cause.at ? reported(record.at, ['StrayRecords']) : undefined);
    }
    case 'truncated': {
      if (!destroys(cause, record)) return undefined;
      const { retention } = cause;
      const risked = retention && since(retention.loweredAt, ['RecordsAtRisk']);
      return risked && risked.at <= retention.seenAt ? risked : reported(cause.at, ['RecordsLost']);
    }
    case 'topicDeleted':
      return destroys(cause, record)
        ? reported(cause.at, ['DataLost'])
        : excuseAfterDeletion(history, reader, record, cause);
    case 'offsetsMoved':
      return movesPast(cause, reader, record) ? reported(cause.at, ['OffsetsMoved', 'OffsetOutOfRange']) : undefined;
    case 'passedOver':
    case 'keyChanged':
    case 'partitionsAdded':
    case 'grownUnordered':
      return undefined;
  }
}

function firstExcuse(history: History, record: Sent, excuse: (cause: Cause) => string | undefined) {
  return history.causes
    .filter((cause) => sameTopic(cause, record))
    .map(excuse)
    .find((it) => it !== undefined);
}

export function excuseLoss(history: History, reader: Reader, record: Sent): string | undefined {
  return firstExcuse(history, record, (cause) => {
    const wasAskedFor = cause.kind === 'passedOver' && movesPast(cause, reader, record);
    return wasAskedFor ? 'a replay or a skip' : lossExcusedBy(history, reader, record, cause)?.reason;
  });
}

export function excuseRepeat(history: History, reader: Reader, record: Sent): string | undefined {
  return firstExcuse(history, record, (cause) => excuseAfterDeletion(history, reader, record, cause)?.reason);
}

/** An acceptance covers only a growth that had happened by then. It comes before the harm, or answers its report. */
function excuseAfterGrowth(history: History, reader: Reader, { record, event }: Handling): Acceptance | undefined {
  const grownAt = history.sent.findLast((it) => sameTopic(it, record) && it.partitionCount < record.partitionCount)?.at;
  if (grownAt === undefined) return undefined;
  const { since, reported } = acceptancesFor(history, reader, record);
  const reasons = ['CrossesGrowth', 'GrowthLapsed'];
  const first = since(grownAt, reasons);
  return first && first.at <= event.at ? first : reported(event.at, reasons);
}

/** `overtaker` came before the earlier record. No excuse covers two records of one partition, or of two topics. */
export function excuseReordering(
  history: History,
  reader: Reader,
  earlier: Sent,
  overtaker: Handling,
): string | undefined {
  const later = overtaker.record;
  if (!sameTopic(earlier, later)) return undefined;
  const sameLog = earlier.incarnation === later.incarnation;
  if (sameLog && earlier.partition === later.partition) return undefined;
  const { since, reported } = acceptancesFor(history, reader, earlier);
  const spans = ({ from, to }: { from: number; to: number }) =>
    Math.max(earlier.partitionCount, from) < Math.min(later.partitionCount, to);

  const byCause = firstExcuse(history, earlier, (cause) => {
    switch (cause.kind) {
      case 'keyChanged':
        if (earlier.at > cause.at || later.key !== cause.to) return undefined;
        return (reported(cause.at, ['KeysOverlapped']) ?? since(cause.at, ABANDONED))?.reason;
      case 'grownUnordered':
        return spans(cause) ? 'growth: Unordered' : undefined;
      case 'partitionsAdded':
        return spans(cause) ? reported(cause.at, ['PartitionsAdded'])?.reason : undefined;
      case 'topicDeleted':
        return !sameLog && destroys(cause, earlier) ? reported(cause.at, ['DataLost'])?.reason : undefined;
      case 'topicLeft':
      case 'truncated':
      case 'offsetsMoved':
      case 'passedOver':
        return undefined;
    }
  });
  if (byCause !== undefined || earlier.partitionCount >= later.partitionCount) return byCause;
  return excuseAfterGrowth(history, reader, overtaker)?.reason;
}
