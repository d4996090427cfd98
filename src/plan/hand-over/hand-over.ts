/**
 * A change of what an event type reads is a hand-over. The old pods run on, untouched, until nothing can be lost or
 * overtaken by the change. Then status records the new input, and the next plan replaces the workload.
 */
import type { EventTypeState, HandOverStatus, Input, TopicOffsets } from '../../api/event-type-state.ts';
import { groupIdOf, topicsOf } from '../../api/resource.ts';
import { inputOf } from '../../api/running-inputs.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import { storedEventType } from '../../api/status.ts';
import type { Step } from '../../model/action.ts';
import type { GroupOffsets } from '../../model/broker-facts.ts';
import { hasOffsets, positionsWhileRunning } from '../../model/broker-model.ts';
import type { BrokerView } from '../../model/broker-view.ts';
import {
  findingOfBrokerProblem,
  leaderless,
  stalled,
  waiting,
  type Checked,
  type Finding,
} from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { isAccepted, occurrenceId } from '../acceptance.ts';
import { desiredWorkload } from '../children/workload.ts';
import { sourceOf, type EventTypeContext, type Source } from '../event-type-context.ts';
import { startOffsets } from '../group/start-offsets.ts';
import { faultOfInput } from '../input-faults.ts';
import { staysOn } from '../topics/topic-context.ts';
import { drain } from './drain.ts';
import { retiredBy } from './retired.ts';
import type { Transfer, Wait } from './transfer.ts';

export interface HandOverPlan extends Step, Omit<Wait, 'finding'> {
  /** The name under which status stores the event type. */
  name: string;
  /** Laid over what status has stored. */
  state: EventTypeState;
  /** Status now says that it reads something else, so nothing else that is known of its group holds any more. */
  switched?: boolean;
}

const SWITCHING = 'switching to what the spec asks it to read';

/** Only what has started is recorded, so that a mistake in a new resource can simply be corrected. */
function firstInput({ observed, eventType, source, workload }: EventTypeContext): Input | undefined {
  if (!source.value) return undefined;
  const { claim, group } = source.value;
  const hasStarted = eventType.scaleTargetRef
    ? claim.topics.every((topic) => group.committed.has(topic))
    : workload !== undefined;
  return hasStarted ? inputOf(observed.resource, eventType, claim.cluster) : undefined;
}

/** Another cluster answers at the same address, so there is no old one to drain. Its topics are reported as lost. */
function wasRebuilt({ observed: { resource } }: EventTypeContext, from: Input, cluster: string): boolean {
  const addressIsSecret = resource.spec.kafka?.bootstrapServersFrom !== undefined;
  return resource.status.clusterId === from.cluster && staysOn(resource, cluster) && !addressIsSecret;
}

function endsOf(broker: BrokerView, names: string[]): Checked<TopicOffsets[]> {
  const marks: TopicOffsets[] = [];
  for (const topic of new Set(names)) {
    const view = broker.topics.get(topic);
    if (view?.known === false) return { finding: findingOfBrokerProblem(view.problem) };
    if (!view?.value) {
      marks.push({ topic, id: '', offsets: [] });
      continue;
    }
    const { id, bounds } = view.value;
    if (!bounds.known) return { finding: findingOfBrokerProblem(bounds.problem) };
    const offsets = bounds.value.flatMap((it) => it?.stable ?? []);
    if (offsets.length < bounds.value.length) return { finding: leaderless(topic) };
    marks.push({ topic, id, offsets });
  }
  return { value: marks };
}

/** Each further edit begins the hand-over anew. */
function recordOf(situation: EventTypeContext, broker: BrokerView, from: Input, next: EventTypeSpec) {
  const { observed, stored } = situation;
  const { status } = observed.resource;
  const to = occurrenceId(next.name, inputOf(observed.resource, next, broker.cluster.id));
  const isOldCluster = status.clusterId === from.cluster && from.cluster !== broker.cluster.id;
  const connection = isOldCluster ? status.connection : stored?.handOver?.connection;
  if (stored?.handOver?.to === to) return { record: stored.handOver };

  const { value: marks = [], finding } = endsOf(broker, topicsOf(next));
  // How the old cluster was reached must be recorded now, even if the marks cannot be.
  const unmarked = { to: '', startTime: new Date(observed.now).toISOString(), marks, ...stored?.handOver, connection };
  if (finding) return { record: unmarked, finding };
  const earlier = ({ topic, id }: TopicOffsets) =>
    unmarked.marks.find((it) => it.topic === topic && [id, ''].includes(it.id));
  // A topic that an earlier edit named too has been due since then.
  const isReadNow = ({ topic }: TopicOffsets) => from.cluster === broker.cluster.id && from.topics.includes(topic);
  const kept = marks.map((mark) => (isReadNow(mark) ? mark : (earlier(mark) ?? mark)));
  const record: HandOverStatus = { to, startTime: new Date(observed.now).toISOString(), marks: kept, connection };
  return { record };
}

/** Holds back the creation of a topic until the hand-over has recorded that it was missing, so that all its records are due. */
export function onceMarked({ resource, broker }: Observation, step: Step): Step {
  const topic = step.actions?.find((it) => it.do === 'CreateTopic')?.topic.name;
  if (topic === undefined) return step;
  const isUnmarked = resource.spec.eventTypes.some((eventType) => {
    const { reads, handOver } = storedEventType(resource.status, eventType.name) ?? {};
    const next = eventType.next ?? eventType;
    const isHandedOver = reads && (eventType.next !== undefined || reads.cluster !== broker.value?.cluster.id);
    return isHandedOver && topicsOf(next).includes(topic) && !handOver?.marks.some((it) => it.topic === topic);
  });
  return isUnmarked ? { finding: step.finding } : step;
}

/** A group id that nobody wrote changes with the name, and a new group would read the whole topic again, or skip its backlog. */
function unaskedGroup(
  { observed, eventType }: EventTypeContext,
  from: Input,
  next: EventTypeSpec,
): Finding | undefined {
  const group = groupIdOf(observed.resource, next);
  const keepsTopic = topicsOf(next).some((topic) => from.topics.includes(topic));
  if (group === from.group || next.groupId !== undefined || !keepsTopic) return undefined;
  const edit = next.name === eventType.name ? 'removing its groupId' : `renaming it to "${next.name}"`;
  const message = `${edit} would change its group, so it runs on as it was: set groupId to "${from.group}" to carry on from its offsets, or to "${group}" to start afresh`;
  return stalled('GroupIdRequired', message);
}

/** The old pods stop only for new ones that could start. */
function viableSource(situation: EventTypeContext, next: EventTypeSpec): Checked<Source> {
  const { observed } = situation;
  const source = sourceOf(observed, next);
  if (source.finding || next.scaleTargetRef) return source;
  const fault = faultOfInput(observed, next, source.value);
  const finding =
    (fault?.refusesStart ? fault.finding : undefined) ?? desiredWorkload(observed, next, source.value.claim).finding;
  return finding ? { finding: { ...finding, order: undefined } } : source;
}

/** Where a position cannot be set to a past moment, `Latest` must be made real at the edit. */
function earlyPositions({ situation, next, target, record }: Transfer): Step {
  const { claim, topics, group } = target;
  const commit = (offsets: GroupOffsets | undefined, besideMembers = false): Step =>
    offsets?.size ? { actions: [{ do: 'Commit', groupId: claim.group, offsets, besideMembers }] } : {};
  if (positionsWhileRunning(situation.observed.driver))
    return next.startFrom === 'Latest' ? commit(startOffsets('Latest', topics, group, false).value) : {};
  if (!next.scaleTargetRef) return {};

  // The user's workload moves when the user rolls it out, so its first offsets cannot wait for the switch.
  const isUnread = ([topic]: [string, unknown]) =>
    !group.committed.has(topic) && !group.members.some((it) => it.topics.includes(topic));
  const unread = new Map([...topics].filter(isUnread));
  return commit(startOffsets(next.startFrom, unread, group, true, record.marks).value, group.members.length > 0);
}

/** The new pods owe what has arrived since the edit and, unless that was abandoned, what the old group has left unread. */
function dueFrom(
  { situation, from, to, next, target, record }: Transfer,
  abandoned: boolean,
): EventTypeState['startAt'] {
  const { observed, source, stored } = situation;
  if (!hasOffsets(observed.driver)) return undefined;
  return record.marks.map((mark) => {
    const isSameLog = from.cluster === to.cluster && from.topics.includes(mark.topic);
    const isKept = isSameLog && !abandoned;
    const earlier = stored?.startAt?.find(({ topic }) => topic === mark.topic)?.offsets;
    const position = isKept ? (source.value?.group.committed.get(mark.topic) ?? earlier) : undefined;
    const offsets = mark.offsets.map((offset, at) => Math.min(offset, position?.[at] ?? offset));
    const formerGroup = isSameLog && from.group !== to.group ? from.group : undefined;
    const isOldPosition = isSameLog && from.group === to.group;
    const unset = !isOldPosition && !next.scaleTargetRef && !target.group.committed.has(mark.topic);
    return { ...mark, offsets, formerGroup, unset: unset || undefined };
  });
}

function switchOver(transfer: Transfer, abandoned: boolean): HandOverPlan {
  const { to, next } = transfer;
  return {
    name: next.name,
    switched: true,
    finding: waiting('HandingOver', SWITCHING),
    state: {
      reads: to,
      handOver: undefined,
      startAt: dueFrom(transfer, abandoned),
      retired: retiredBy(transfer, abandoned),
    },
  };
}

export function planHandOver(situation: EventTypeContext): HandOverPlan {
  const { observed, eventType, stored } = situation;
  const { name } = eventType;
  const broker = observed.broker.value;
  const from = stored?.reads;
  if (!from) return { name, state: { reads: firstInput(situation) } };
  if (!broker) return { name, state: {} };

  const cluster = broker.cluster.id;
  if (!eventType.next && from.cluster === cluster) return { name, state: { handOver: undefined } };
  if (from.cluster !== cluster && wasRebuilt(situation, from, cluster)) {
    const state = { reads: { ...from, cluster }, handOver: undefined, startAt: undefined };
    return { name, state, switched: true, finding: waiting('HandingOver', SWITCHING) };
  }

  const next = eventType.next ?? eventType;
  const { record, finding: unmarked } = recordOf(situation, broker, from, next);
  const target = viableSource(situation, next);
  const obstacle = unaskedGroup(situation, from, next) ?? target.finding ?? unmarked;
  if (obstacle || !target.value) return { name, state: { handOver: record }, finding: obstacle };

  const to = inputOf(observed.resource, next, cluster);
  const id = occurrenceId(from, record.to, record.startTime);
  const transfer = { situation, broker, from, to, next, target: target.value, record, id };
  const { actions } = earlyPositions(transfer);
  if (actions) return { name, state: { handOver: record }, actions, finding: waiting('HandingOver', SWITCHING) };

  const abandoned = isAccepted(observed.resource, id);
  const { oldKeyWaits, ...wait } = drain(transfer, abandoned) ?? {};
  if ('finding' in wait) return { ...wait, name, state: { handOver: { ...record, oldKeyWaits } } };
  return switchOver(transfer, abandoned);
}
