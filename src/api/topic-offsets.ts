/** How status stores an offset for each partition of a topic. */
import { z } from 'zod';

export const topicOffsetsSchema = z.object({
  topic: z.string().describe('The name of the topic.'),
  id: z.string().describe('The id of the topic. It is empty if the topic did not exist yet.'),
  offsets: z.array(z.int()).describe('One offset for each partition, or -1 where there is none.'),
});
