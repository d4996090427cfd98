import type { GrowthHistory } from '../../api/growth-history.ts';
import type { BrokerProblem } from '../../model/broker-facts.ts';
import type { BrokerView, TopicView } from '../../model/broker-view.ts';
import type { Observation } from '../../model/observation.ts';

export interface KnownHistory {
  /** The newest of all copies. */
  history: GrowthHistory | undefined;
  /** What the broker has. */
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
