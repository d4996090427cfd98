// A consumer with the Node library that never gets past a record whose value is "poison". It prints all others.
// With DEAD_LETTER_TOPIC, it moves a record whose value is "malformed" to that topic.
import { consume, PermanentError } from 'ordered-consumer-operator/client';

const { DEAD_LETTER_TOPIC } = process.env;

await consume(
  ({ partition, offset, value: bytes }) => {
    const value = bytes?.toString();
    if (value === 'poison') throw new Error('this record cannot be handled');
    if (value === 'malformed') throw new PermanentError('this record cannot be parsed');
    console.log(JSON.stringify({ at: Date.now(), pid: process.pid, partition, offset, value }));
  },
  DEAD_LETTER_TOPIC ? { deadLetter: { topic: DEAD_LETTER_TOPIC } } : {},
);
