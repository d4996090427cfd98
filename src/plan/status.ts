import { isDeepStrictEqual } from 'node:util';
import { addressOf, clusterSpecOf } from '../api/brokers/index.ts';
import type { FindingReason } from '../api/reasons/index.ts';
import type { Resource } from '../api/resource.ts';
import type { EventTypeSpec } from '../api/spec.ts';
import { storedEventType, type EventTypeStatus, type Status } from '../api/status.ts';
import { breaksOrder, type Finding } from '../model/finding.ts';
import type { Observation } from '../model/observation.ts';
import type { Recommendation } from '../model/recommendation.ts';
import { sum } from '../scaling/vectors.ts';
import { acceptedIds } from './acceptance.ts';
import { conditionsOf, timestamp } from './conditions.ts';
import { estimates, lagFigures } from './event-type-status.ts';
import type { Plan } from './plan.ts';

/** Half a minute, and the second that the stored time may have lost. */
const LAG_INTERVAL_MS = 31_000;

/** A task that could not be carried out. */
export interface ActionFailure {
  eventType?: string;
  finding: Finding;
}

const lagOf = (eventType: EventTypeStatus | undefined) => ({ lag: eventType?.lag, lagSeconds: eventType?.lagSeconds });

const storedLag = (status: Status, name: string) => lagOf(storedEventType(status, name));
const mayUpdateLag = ({ lagUpdateTime = timestamp(0) }: Status, now: number) =>
  now - Date.parse(lagUpdateTime) >= LAG_INTERVAL_MS;

/** Whether it is time to store new lag figures. */
export function lagIsDue(status: Status, eventType: EventTypeSpec, advice: Recommendation, now: number): boolean {
  return (
    mayUpdateLag(status, now) && !isDeepStrictEqual(storedLag(status, eventType.name), lagFigures(eventType, advice))
  );
}

/** Between two updates the figures stay as they were, unless they have become known or unknown. */
function withCalmLag(fresh: EventTypeStatus[], before: Status, now: number) {
  const earlier = (name: string) => storedLag(before, name);
  const due = mayUpdateLag(before, now);
  const calm = fresh.map((it) =>
    due || it.lag === undefined || earlier(it.name).lag === undefined ? it : { ...it, ...earlier(it.name) },
  );
  const changed = calm.some((it) => it.lag !== undefined && !isDeepStrictEqual(lagOf(it), earlier(it.name)));
  // An estimate is never worth a write of its own, and outlives a restart.
  const eventTypes = calm.map((it) => {
    const stored = storedEventType(before, it.name);
    const latest = changed ? it : undefined;
    return { ...it, capacity: latest?.capacity ?? stored?.capacity, learned: latest?.learned ?? stored?.learned };
  });
  const lags = eventTypes.flatMap(({ lag }) => lag ?? []);
  const lag = lags.length > 0 && lags.length === eventTypes.length ? sum(lags) : undefined;
  return { eventTypes, lag, lagUpdateTime: changed ? timestamp(now) : before.lagUpdateTime };
}

/** Drops what is undefined, as storing it will. */
const asStored = (status: Status) => JSON.parse(JSON.stringify(status)) as Status;

/** The stored status with new lag figures, which need no plan. */
export function withNewLag({ spec, status }: Resource, advised: Observation['recommendations'], now: number): Status {
  const fresh = (status.eventTypes ?? []).map((it) => {
    const [eventType, advice] = [spec.eventTypes.find(({ name }) => name === it.name), advised.get(it.name)];
    return eventType && advice ? { ...it, ...lagFigures(eventType, advice), ...estimates(advice) } : it;
  });
  return asStored({ ...status, ...withCalmLag(fresh, status, now) });
}

/** The status to store. It equals the stored one unless something has changed. */
export function statusOf({ resource, broker, now }: Observation, plan: Plan, failures: ActionFailure[]): Status {
  const fresh = plan.eventTypes.map((it) => {
    const finding = failures.find(({ eventType }) => eventType === it.name)?.finding;
    return finding ? { ...it, reason: finding.reason, message: finding.message } : it;
  });
  const { eventTypes, ...lag } = withCalmLag(fresh, resource.status, now);
  const status: Status = {
    observedGeneration: resource.metadata.generation,
    conditions: conditionsOf(resource, [...failures.map(({ finding }) => finding), ...plan.findings], now),
    firstSeenTime: resource.status.firstSeenTime ?? new Date(now).toISOString(),
    clusterId: broker.value?.cluster.id ?? resource.status.clusterId,
    servers: broker.value ? addressOf(resource.spec) : resource.status.servers,
    connection: broker.value ? JSON.stringify(clusterSpecOf(resource.spec)) : resource.status.connection,
    pods: `${sum(eventTypes.map((it) => it.readyReplicas))}/${sum(eventTypes.map((it) => it.replicas))}`,
    ...lag,
    topics: plan.topics,
    eventTypes,
    incidents: plan.incidents.length > 0 ? plan.incidents : undefined,
    accepted: acceptedIds(resource),
  };
  return asStored(status);
}

/** The status to store when no plan could be made or carried out. What was known stays, but nothing is vouched for. */
export function failedStatus(resource: Resource, finding: Finding, now: number): Status {
  const { conditions = [] } = resource.status;
  const broken = conditions.find(({ type, status }) => type === 'Ordered' && status === 'False');
  const standing = broken
    ? [breaksOrder({ kind: 'Stalled', reason: broken.reason as FindingReason, message: broken.message })]
    : [];
  return asStored({
    ...resource.status,
    observedGeneration: resource.metadata.generation,
    conditions: conditionsOf(resource, [{ ...finding, order: 'Unknown' }, ...standing], now),
  });
}
