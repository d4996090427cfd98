/** Turns the faults of producers into status, findings and events. No message contains a key, or a figure that changes. */
import type { ProducerFault } from '../../api/producer-faults.ts';
import type { Status } from '../../api/status.ts';
import { warningEvent, type PlannedEvent, type Step } from '../../model/action.ts';
import { breaksOrder, stalled } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import type { EventTypeContext } from '../event-type-context.ts';
import { orderedReadersOf } from './readers.ts';

const SAME_PARTITIONER =
  'Java and librdkafka place keys differently by default, so set partitioner=murmur2_random in librdkafka, and use the same partitioner in all other producers';

/** The faults for status to store, or `undefined` if there are none. Without samples, those in status stand. */
export function producerFaultsOf({ resource, producerFaults }: Observation): ProducerFault[] | undefined {
  const known = producerFaults ?? resource.status.producerFaults ?? [];
  const readers = known.length > 0 ? orderedReadersOf(resource) : [];
  const faults = known.filter((it) =>
    readers.some(({ eventType, topic }) => eventType === it.eventType && topic === it.topic),
  );
  return faults.length > 0 ? faults : undefined;
}

/** The faults that break the event type's order. They are only reported: its pods run and scale as before. */
export function reportProducers({ observed, eventType }: EventTypeContext): Step[] {
  const faults = producerFaultsOf(observed)?.filter((it) => it.eventType === eventType.name) ?? [];
  return faults.flatMap(({ topic, reason }): Step[] => {
    switch (reason) {
      case 'SplitKeys': {
        const what = eventType.ordering === 'Global' ? 'its key' : 'the same key';
        const message = `producers write ${what} to several partitions of topic "${topic}", which have no common order: ${SAME_PARTITIONER}`;
        return [{ finding: breaksOrder(stalled(reason, message)) }];
      }
      case 'GlobalKeyMissing': {
        const message = `producers write its records to topic "${topic}" without its key, so they may go to any partition: send each with the key in the spec`;
        return [{ finding: breaksOrder(stalled(reason, message)) }];
      }
      case 'NullKeys':
      case 'ProducersNotChecked':
        return [];
    }
  });
}

/** Warns once of each new fault that no condition reports. */
export function producerEvents(before: Status, after: Status): PlannedEvent[] {
  const isNew = ({ eventType, topic, reason }: ProducerFault) =>
    !before.producerFaults?.some((it) => it.eventType === eventType && it.topic === topic && it.reason === reason);
  return (after.producerFaults ?? []).filter(isNew).flatMap(({ eventType, topic, reason }) => {
    switch (reason) {
      case 'NullKeys': {
        const message = `event type "${eventType}": producers write records without a key to topic "${topic}", and those have no order: give each a key, or use ordering: None`;
        return [warningEvent(reason, message)];
      }
      case 'ProducersNotChecked': {
        const message = `event type "${eventType}": the operator may not read topic "${topic}", so it cannot check the producers: grant it Read on the topic, or set checkProducers: false`;
        return [warningEvent(reason, message)];
      }
      case 'SplitKeys':
      case 'GlobalKeyMissing':
        return [];
    }
  });
}
