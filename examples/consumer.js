// The application of the examples. It prints each record of its event type as a line of JSON.
import { setTimeout as sleep } from 'node:timers/promises';
import { consume } from 'ordered-consumer-operator/client';

const { WORK_MS = 0, CONCURRENCY = 64 } = process.env;

await consume(
  async ({ partition, offset, value }) => {
    await sleep(Number(WORK_MS));
    console.log(JSON.stringify({ at: Date.now(), pid: process.pid, partition, offset, value: value?.toString() }));
  },
  { concurrency: Number(CONCURRENCY) },
);
