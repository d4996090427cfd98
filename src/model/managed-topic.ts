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
  declared: ConfigValues;
  actual: TopicView;
  /** What status says of this very topic, on this cluster. */
  stored: TopicStatus | undefined;
}
