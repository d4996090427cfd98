// A consumer with the Node library that never gets past a record whose value is "poison". It prints all others.
import { consume } from 'ordered-consumer-operator/client';

await consume(({ partition, offset, value }) => {
  if (value?.toString() === 'poison') throw new Error('this record cannot be handled');
  console.log(JSON.stringify({ at: Date.now(), pid: process.pid, partition, offset, value: value?.toString() }));
});
