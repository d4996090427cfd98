/**
 * What the planner knows about the growth of one topic. A growth is an increase of the topic's partition count, and its
 * history lists the past growths and any that is under way.
 */
import type { GrowthHistory } from '../../api/growth-history.ts';
import type { BrokerProblem } from '../../model/broker-facts.ts';
import type { BrokerView, TopicView } from '../../model/broker-view.ts';
import type { Observation } from '../../model/observation.ts';

export interface KnownHistory {
  /** The newest of all copies: the broker's, and those in the status of each resource that uses the topic. */
  history: GrowthHistory | undefined;
  /** The broker's copy. */
  saved?: GrowthHistory | undefined;
  /** Why the broker's copy could not be read. */
  problem?: BrokerProblem | undefined;
}

export interface GrowthContext extends KnownHistory {
  observed: Observation;
  broker: BrokerView;
  name: string;
  actual: TopicView;
}
