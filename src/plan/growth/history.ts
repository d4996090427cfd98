/**
 * The broker keeps the history of a topic's growth, so it outlives status, the resource and its namespace. Each status has
 * a copy, by which readers stop in time while the broker is away.
 */
import type { GrowthHistory, GrowthStatus } from '../../api/growth-history.ts';
import { groupIdOf, topicNames, topicsOf, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import type { TopicView } from '../../model/broker-view.ts';
import { waiting, type Finding } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { rankOf } from '../conflicts.ts';
import type { Timers } from '../timers.ts';
import { storedTopic } from '../topics/topic-context.ts';
import type { KnownHistory } from './context.ts';
import { onCluster, type Neighbourhood } from './readers.ts';

/** Where the operator may not read the history, it cannot have written one either. Any other failure may hide one. */
export const passingProblem = ({ problem }: KnownHistory) => (problem?.kind === 'Denied' ? undefined : problem);

/** A growth that release 0.1.0 began is in status alone, without a serial. */
export function historyIn(resource: Resource, topic: string): GrowthHistory | undefined {
  const { id = '', history, growth } = storedTopic(resource, topic) ?? {};
  return (history ?? growth) && { topicId: id, serial: 0, ...history, growth };
}

function savedHistory({ resource, inquiries }: Observation, topic: string, view: TopicView | undefined) {
  const declared = resource.spec.topics.find(({ name }) => name === topic);
  const mayHaveGrown = (view?.partitions.length ?? 0) > 1 || declared?.growth === 'Ordered';
  return view && (mayHaveGrown || historyIn(resource, topic)) ? inquiries.ask({ ask: 'History', topic }) : undefined;
}

export function historyOf(observed: Observation, topic: string): KnownHistory {
  const { resource, broker } = observed;
  const answer = broker.value?.topics.get(topic);
  const view = answer?.known ? answer.value : undefined;
  if (answer?.known && !view) return { history: undefined };

  const reply = savedHistory(observed, topic, view);
  const isOfThisTopic = (it: GrowthHistory | undefined) => it !== undefined && (!view || it.topicId === view.id);
  const saved = reply?.known && isOfThisTopic(reply.value) ? reply.value : undefined;
  const copies = onCluster(observed, broker.value?.cluster.id ?? resource.status.clusterId)
    .map((it) => historyIn(it, topic))
    .filter(isOfThisTopic);
  const [history] = [saved, ...copies].filter((it) => it !== undefined).sort((a, b) => b.serial - a.serial);
  return { history, saved, problem: reply?.known === false ? reply.problem : undefined };
}

export function activeGrowth(observed: Observation, topic: string): GrowthStatus | undefined {
  const growth = historyOf(observed, topic).history?.growth;
  return growth?.phase === 'Failed' ? undefined : growth;
}

/**
 * One resource takes a growth through its steps: the one that manages the topic or else its oldest reader. One that cannot
 * see the topic, as when its Secret has gone, makes way, or it would keep all the others stopped.
 */
export function drivesGrowth(around: Neighbourhood, clusterId: string, topic: string): boolean {
  const naming = onCluster(around, clusterId).filter(({ spec }) => topicNames(spec).includes(topic));
  const isGrowing = naming.some((it) => storedTopic(it, topic)?.growth);
  const seeing = naming.filter((it) => storedTopic(it, topic)?.partitions !== undefined);
  const able = isGrowing && seeing.length > 0 ? seeing : naming;
  const managing = able.filter(({ spec }) => spec.topics.some(({ name }) => name === topic));
  const [driver = around.resource] = (managing.length > 0 ? managing : able).sort((a, b) =>
    rankOf(a) < rankOf(b) ? -1 : 1,
  );
  return driver === around.resource;
}

/** It goes by the clock too, so that the readers stop before the hold runs out even while the broker cannot be asked. */
function stopsReaders({ phase, parked, renewTime = '' }: GrowthStatus, holdable: boolean, timers: Timers): boolean {
  switch (phase) {
    case 'Pausing':
      return true;
    case 'Refreshing':
    case 'Draining':
      return !holdable || timers.reached(Date.parse(renewTime));
    case 'Releasing':
      return parked === true;
    case 'Failed':
      return false;
  }
}

/** Why the event type must have no pods now, if so. */
export function stopFor(observed: Observation, eventType: EventTypeSpec, timers: Timers): Finding | undefined {
  const { resource } = observed;
  const holdable = eventType.readCommitted && observed.driver.readsCommitted(resource.spec);
  const topic = topicsOf(eventType).find((name) => {
    const growth = activeGrowth(observed, name);
    return growth?.groups.includes(groupIdOf(resource, eventType)) && stopsReaders(growth, holdable, timers);
  });
  if (topic === undefined) return undefined;
  const howLong = holdable ? 'for a moment' : 'until it reads with read_committed again';
  return waiting('Growing', `stopped ${howLong}, while topic "${topic}" grows in order`);
}
