/**
 * Detects another controller, such as Strimzi or Terraform, that keeps reverting a topic's config. Two controllers
 * would change it back and forth for ever, so the operator gives way for a while. Status stores the end of that time as
 * `contestedUntil`.
 */
import type { TopicStatus } from '../../api/status.ts';
import type { Action, Step } from '../../model/action.ts';
import { stalled } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { timestamp } from '../conditions.ts';
import { storedTopic } from './topic-context.ts';

type ConfigureAction = Action & { do: 'Configure' };

/** The operator gives way once it has made the same change this many times. */
const MAX_WRITES = 3;
/** After this time the operator tries once more, in case the other controller is gone. */
export const CONFLICT_BACKOFF_MS = 3600_000;

/** Identifies one change of config under one generation of the spec. */
export const changeId = (generation: number, { topic, changes }: ConfigureAction) =>
  JSON.stringify([generation, topic, changes]);

/**
 * Only a change with an event counts. The changes without one, such as of replication throttles, are the operator's own
 * bookkeeping.
 */
const configChangeIn = ({ actions = [] }: Step) =>
  actions.find((it): it is ConfigureAction => it.do === 'Configure' && it.event !== undefined);

/** Returns the steps, without those that change the config if the operator is giving way. */
export function blockIfConfigConflict(
  { resource, reconcileState, now }: Observation,
  name: string,
  steps: Step[],
): { steps: Step[] } & Pick<TopicStatus, 'contestedUntil'> {
  const { generation } = resource.metadata;
  const isSameSpec = resource.status.observedGeneration === generation;
  const stored = isSameSpec ? storedTopic(resource, name)?.contestedUntil : undefined;
  let until = stored === undefined ? 0 : Date.parse(stored);

  const changes = steps.flatMap((step) => configChangeIn(step) ?? []);
  for (const action of changes) {
    const { count = 0, at = 0 } = reconcileState.configWrites.get(changeId(generation, action)) ?? {};
    if (count >= MAX_WRITES) until = Math.max(until, at + CONFLICT_BACKOFF_MS);
  }
  if (changes.length === 0 || until <= now) return { steps, contestedUntil: undefined };

  const keys = changes.flatMap((it) => Object.keys(it.changes)).join(', ');
  const message = `something keeps reverting ${keys} of topic "${name}", so the operator has stopped setting it: remove the topic from Strimzi or Terraform, or from topics. It tries again in an hour, or at the next change of the spec`;
  return {
    steps: [...steps.filter((step) => !configChangeIn(step)), { finding: stalled('ConfigConflict', message) }],
    contestedUntil: timestamp(until),
  };
}
