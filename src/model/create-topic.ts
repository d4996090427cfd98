/**
 * The rule for retrying a topic that the broker refuses to create, which the controller and the plugin's dry run share.
 * The caller supplies the function that does the I/O.
 */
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
