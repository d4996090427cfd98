/** Keeps status up to date with a topic's history and, in the resource that drives its growth, takes the next step. */
import { isDeepStrictEqual } from 'node:util';
import type { GrowthHistory, GrowthStatus } from '../../api/growth-history.ts';
import { isAccepted } from '../acceptance.ts';
import type { Action, Step } from '../action.ts';
import { fromBroker, waiting } from '../finding.ts';
import type { BrokerView, Observation, TopicView } from '../observation.ts';
import { additionId } from '../topics/added-partitions.ts';
import { continueGrowth, lapseOf } from './continue.ts';
import { drivesGrowth, historyIn, type KnownHistory } from './history.ts';
import { readersOf } from './readers.ts';

export interface Followed extends KnownHistory {
  observed: Observation;
  broker: BrokerView;
  name: string;
  actual: TopicView;
}

/** Drops what is undefined, as storing it will. */
const asStored = (value: unknown) => JSON.parse(JSON.stringify(value)) as unknown;

/** A step counts once the broker has stored it. Status copies it from there. */
export function saveStep(
  { name, actual, history }: Followed,
  changes: Partial<GrowthHistory>,
): Action & { do: 'SaveHistory' } {
  const serial = Math.max(0, history?.serial ?? 0) + 1;
  return { do: 'SaveHistory', topic: name, history: { ...history, ...changes, topicId: actual.id, serial } };
}

function watchGrowth({ observed, name, actual }: Followed, growth: GrowthStatus): Step {
  if (growth.lapsed || growth.phase === 'Failed') {
    const accepted = isAccepted(observed.resource, additionId(actual, growth.to));
    return accepted && growth.phase === 'Failed' ? {} : { finding: lapseOf(observed, name, actual, growth) };
  }
  const message = `topic "${name}" is growing from ${growth.from} to ${growth.to} partitions (${growth.phase}), and the keys that move wait until that ends`;
  return { finding: waiting('Growing', message) };
}

export function followGrowth(followed: Followed): Step & { reviewAt?: number | undefined } {
  const { observed, broker, name, actual, history, saved, problem } = followed;
  const growth = history?.growth;
  if (!growth) return {};
  // What was read of the hold and the groups goes by status, so status must have caught up first.
  const isCurrent = historyIn(observed.resource, name)?.serial === history.serial;
  if (!isCurrent || !drivesGrowth(observed, broker.cluster.id, name)) return watchGrowth(followed, growth);
  if (problem) return { finding: { ...fromBroker(problem), order: 'Unknown' } };

  const {
    actions = [],
    finding,
    note,
    reviewAt,
    ...changes
  } = continueGrowth({ observed, broker, name, actual, growth });
  const catchUp: Action[] = saved?.serial === history.serial ? [] : [{ do: 'SaveHistory', topic: name, history }];
  const isStep = !isDeepStrictEqual(asStored({ ...history, ...changes }), asStored(history));
  return {
    actions: [...catchUp, ...actions, ...(isStep ? [{ ...saveStep(followed, changes), note }] : [])],
    finding: finding ?? watchGrowth(followed, growth).finding,
    reviewAt,
  };
}

/**
 * Notes partitions that were added without a hold, by the operator or by someone else, for the groups that come later.
 * `before` is the count that the resource last accepted.
 */
export function noteAddition(
  followed: Followed,
  before: number,
): { history: GrowthHistory; action: Action } | undefined {
  const { observed, broker, name, actual, history } = followed;
  const to = actual.partitions.length;
  const from = Math.max(before, history?.boundary?.to ?? 0);
  if (from >= to || history?.growth || !drivesGrowth(observed, broker.cluster.id, name)) return undefined;
  const marks = actual.bounds.known ? actual.bounds.value.slice(0, from).flatMap((it) => it?.end ?? []) : [];
  if (marks.length < from) return undefined;

  const wasAskedFor = observed.resource.spec.topics.some((it) => it.name === name && it.partitions === to);
  const groups = [...new Set(readersOf(observed, broker.cluster.id, name).map(({ groupId }) => groupId))];
  // A topic that had never been written has no order to lose.
  const ordered = wasAskedFor && marks.every((mark) => mark === 0);
  const boundary = { from, to, marks, groups, ordered, time: new Date(observed.now).toISOString() };
  const action = saveStep(followed, { boundary });
  return { history: action.history, action: { ...action, optional: true } };
}
