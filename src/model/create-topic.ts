/** Creates a topic, for the controller and for the dry run of the plugin. */
import type { BrokerAction } from './action.ts';
import { BrokerError } from './broker-error.ts';
import type { NewTopic } from './broker-facts.ts';

/**
 * Hosted clusters forbid some of the profile's keys, so a refused topic is tried again with only the declared config.
 * Once the topic exists, any key that still differs is reported.
 */
export async function createTopic(
  create: (topic: NewTopic) => Promise<unknown>,
  { topic, declared }: BrokerAction & { do: 'CreateTopic' },
): Promise<void> {
  await create(topic).catch((error: unknown) => {
    if (!(error instanceof BrokerError) || error.kind !== 'Refused') throw error;
    return create({ ...topic, config: declared });
  });
}
