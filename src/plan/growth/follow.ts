/** Keeps status up to date with a topic's history and, in the resource that drives its growth, takes the next step. */
import { isDeepStrictEqual } from 'node:util';
import type { Boundary, GrowthHistory, GrowthStatus } from '../../api/growth-history.ts';
import type { Action, Step } from '../../model/action.ts';
import { findingOfBrokerProblem, waiting } from '../../model/finding.ts';
import { isAccepted } from '../acceptance.ts';
import { additionId } from '../topics/added-partitions.ts';
import type { GrowthContext } from './context.ts';
import { continueGrowth, lapseOf } from './continue.ts';
import { drivesGrowth, historyIn, passingProblem } from './history.ts';
import { readersOf } from './readers.ts';

/** The history must fit in the commit metadata of the topic's partitions. */
const MOST_EARLIER = 7;

/** Drops what is undefined, as storing it will. */
const asStored = (value: unknown) => JSON.parse(JSON.stringify(value)) as unknown;

/** A step counts once the broker has stored it. Status copies it from there. */
export function saveStep(
  { name, actual, history }: GrowthContext,
  changes: Partial<GrowthHistory>,
): Action & { do: 'SaveHistory' } {
  const serial = Math.max(0, history?.serial ?? 0) + 1;
  const next: GrowthHistory = { ...history, ...changes, topicId: actual.id, serial };
  const last = history?.boundary;
  if (last && last.to !== next.boundary?.to) next.earlier = [...(history.earlier ?? []), last].slice(-MOST_EARLIER);
  return { do: 'SaveHistory', topic: name, history: next };
}

function watchGrowth({ observed, name, actual }: GrowthContext, growth: GrowthStatus): Step {
  if (growth.lapsed || growth.phase === 'Failed') {
    const accepted = isAccepted(observed.resource, additionId(actual, growth.to));
    return accepted && growth.phase === 'Failed' ? {} : { finding: lapseOf(observed, name, actual, growth) };
  }
  const message = `topic "${name}" is growing from ${growth.from} to ${growth.to} partitions (${growth.phase}), and the keys that move wait until that ends`;
  return { finding: waiting('Growing', message) };
}

export function followGrowth(followed: GrowthContext): Step & { reviewAt?: number | undefined } {
  const { observed, broker, name, actual, history, saved, problem } = followed;
  const growth = history?.growth;
  if (!growth) return {};
  // What was read of the hold and the groups goes by status, so status must have caught up first.
  const isCurrent = historyIn(observed.resource, name)?.serial === history.serial;
  if (!isCurrent || !drivesGrowth(observed, broker.cluster.id, name)) return watchGrowth(followed, growth);
  if (problem) return { finding: { ...findingOfBrokerProblem(problem), order: 'Unknown' } };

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

function newBoundary({ observed, name, actual }: GrowthContext, from: number, groups: string[]): Boundary | undefined {
  const to = actual.partitions.length;
  const marks = actual.bounds.known ? actual.bounds.value.slice(0, from).flatMap((it) => it?.end ?? []) : [];
  if (marks.length < from) return undefined;
  const wasAskedFor = observed.resource.spec.topics.some((it) => it.name === name && it.partitions === to);
  // A topic that had never been written has no order to lose.
  const ordered = wasAskedFor && marks.every((mark) => mark === 0);
  return { from, to, marks, groups, ordered, time: new Date(observed.now).toISOString() };
}

/** Resources that only read a topic do not know of each other, so each adds its own groups. */
function withGroups({ observed, name, history }: GrowthContext, groups: string[]): Boundary | undefined {
  const boundary = history?.boundary;
  if (!boundary || boundary.ordered) return undefined;
  const wasReading = (group: string) =>
    observed.resource.status.eventTypes?.some(({ reads }) => reads?.group === group && reads.topics.includes(name));
  const missing = groups.filter((group) => !boundary.groups.includes(group) && wasReading(group));
  return missing.length > 0 ? { ...boundary, groups: [...boundary.groups, ...missing] } : undefined;
}

/**
 * Notes partitions that were added without a hold, by the operator or by someone else, for the groups that come later.
 * `before` is the count that the resource last accepted.
 */
export function noteAddition(
  followed: GrowthContext,
  before: number,
): { history: GrowthHistory; action: Action } | undefined {
  const { observed, broker, name, actual, history } = followed;
  const to = actual.partitions.length;
  const from = Math.max(before, history?.boundary?.to ?? 0);
  if (before >= to || history?.growth || passingProblem(followed)) return undefined;
  if (!drivesGrowth(observed, broker.cluster.id, name)) return undefined;
  const groups = [...new Set(readersOf(observed, broker.cluster.id, name).map(({ groupId }) => groupId))];
  const boundary = from < to ? newBoundary(followed, from, groups) : withGroups(followed, groups);
  if (!boundary) return undefined;
  const action = saveStep(followed, { boundary });
  return { history: action.history, action: { ...action, optional: true } };
}
