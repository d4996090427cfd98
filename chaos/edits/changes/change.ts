import type { Feed } from '../model.ts';
import type { Random } from '../random.ts';
import type { Round } from '../round.ts';

/** Makes one change, to `feed` unless it concerns the whole resource. It does not wait for the change to settle. */
export type Change = (round: Round, feed: Feed, random: Random) => Promise<void>;

/** Edits the spec while the feed has a backlog. */
export async function editUnderBacklog(round: Round, feed: Feed, mutate: () => string | Promise<string>) {
  await round.buildBacklog(feed);
  await round.edit(mutate);
}

/** The event types whose pods the operator makes. */
export const managedEventTypes = ({ eventTypes }: Feed) => eventTypes.filter(({ ownWorkload }) => !ownWorkload);

/** Avoids a Global event type without a key, since the API server refuses to give its topic more than one partition. */
export function growableFeed({ model }: Round, preferred: Feed): Feed {
  const canGrow = ({ key, eventTypes }: Feed) => key !== undefined || eventTypes[0].ordering !== 'Global';
  return [preferred, ...model.feeds].find(canGrow) ?? preferred;
}

/** Names the feed's first topic, and the present time, for a cause of harm. */
export const here = ({ model }: Round, { topics }: Feed) => ({
  cluster: model.cluster.name,
  topic: topics[0].name,
  at: Date.now(),
});
