// Each handler waits, blocks the event loop, and waits again. It prints the offset of every call.
import { setTimeout as sleep } from 'node:timers/promises';
import * as library from '../../src/client/index.ts';

const [way, bootstrapServers, topic] = process.argv.slice(2);

await library[way](
  async ({ offset, key, value }) => {
    console.log(offset);
    await sleep(200);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
    await sleep(1);
    return { topic: `${topic}-out`, key, value };
  },
  // The first handlers resume together, and block for 9.6 s.
  { bootstrapServers, topic, groupId: topic, sessionTimeoutMs: 6000, concurrency: 32 },
);
