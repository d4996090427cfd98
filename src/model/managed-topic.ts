/** The input with which a driver plans the changes to one existing topic. */
import type { TopicSpec } from '../api/spec.ts';
import type { TopicStatus } from '../api/status.ts';
import type { BrokerView, TopicView } from './broker-view.ts';
import type { ConfigValues } from './config-values.ts';
import type { ObservedState } from './observed-state.ts';

/** A topic that exists and that the resource manages. */
export interface ManagedTopic {
  observed: ObservedState;
  broker: BrokerView;
  topic: TopicSpec;
  /** The topic's `config` from the spec, with its values as strings. */
  declared: ConfigValues;
  actual: TopicView;
  /** The topic's entry in status, unless that entry describes another cluster or an earlier topic of the same name. */
  stored: TopicStatus | undefined;
}
