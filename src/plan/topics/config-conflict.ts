/** Two controllers that each enforce a topic's config would change it back and forth for ever. This one gives way. */
import type { TopicStatus } from '../../api/status.ts';
import type { Action, Step } from '../../model/action.ts';
import { stalled } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { timestamp } from '../conditions.ts';
import { storedTopic } from './topic-context.ts';

const MOST_WRITES = 3;
/** After this it tries once more, in case the other has gone. */
export const CONFLICT_BACKOFF_MS = 3600_000;

/** Names one change under one version of the spec. */
export const changeId = (generation: number, { topic, changes }: Action & { do: 'Configure' }) =>
  JSON.stringify([generation, topic, changes]);

export function unlessConfigConflict(
  observed: Observation,
  name: string,
  steps: Step[],
): { steps: Step[] } & Pick<TopicStatus, 'contestedUntil'> {
  const { resource, memory, now } = observed;
  const { generation } = resource.metadata;
  const stored =
    resource.status.observedGeneration === generation ? storedTopic(resource, name)?.contestedUntil : undefined;
  let until = stored === undefined ? 0 : Date.parse(stored);

  const changeIn = ({ actions = [] }: Step) =>
    actions.find((it) => it.do === 'Configure' && it.note !== undefined) as (Action & { do: 'Configure' }) | undefined;
  const changes = steps.flatMap((step) => changeIn(step) ?? []);
  for (const change of changes) {
    const { count = 0, at = 0 } = memory.configured.get(changeId(generation, change)) ?? {};
    if (count >= MOST_WRITES) until = Math.max(until, at + CONFLICT_BACKOFF_MS);
  }
  if (changes.length === 0 || until <= now) return { steps, contestedUntil: undefined };

  const keys = changes.flatMap((it) => Object.keys(it.changes)).join(', ');
  const message = `something keeps reverting ${keys} of topic "${name}", so the operator has stopped setting it: remove the topic from Strimzi or Terraform, or from topics. It tries again in an hour, or at the next change of the spec`;
  return {
    steps: [...steps.filter((step) => !changeIn(step)), { finding: stalled('ConfigConflict', message) }],
    contestedUntil: timestamp(until),
  };
}
