import { partitionFor } from '../../../src/api/partitioner.ts';
import { oldestFirst, selectLetters } from '../../../src/cli/redrive/letters.ts';
import { letterPlacer } from '../../../src/cli/redrive/placement.ts';
import { globalType, perKeyType } from '../../support/manifests.ts';
import { resourceOf } from '../../support/resource.ts';

const resource = resourceOf({ eventTypes: [perKeyType('orders'), globalType('orders', { key: 'k' })] });

/** A dead letter whose value is its origin, such as `0:7`. */
function letter(key, partition, offset, headers = {}, timestamp = 0) {
  const origin = { 'dead-letter-topic': 'orders', 'dead-letter-partition': partition, 'dead-letter-offset': offset };
  return {
    timestamp,
    key: key && Buffer.from(key),
    value: Buffer.from(`${partition}:${offset}`),
    headers: Object.entries({ ...origin, ...headers }).map(([name, value]) => [name, Buffer.from(String(value))]),
  };
}

async function select(partitions, maxLetters = 100) {
  const streams = partitions.map(async function* (records, partition) {
    yield* records.map((record, offset) => ({ ...record, partition, offset }));
  });
  const chosen = { resource, eventType: resource.spec.eventTypes[0] };
  const selection = await selectLetters(chosen, oldestFirst(streams), maxLetters);
  return { ...selection, values: selection.letters.map(({ original }) => String(original.value)) };
}

test('only the letters of the event type are taken, once each and without the headers of a dead letter', async () => {
  const { letters, notSent, reached } = await select([
    [
      letter('a', 0, 1, { trace: 'x', 'dead-letter-error': 'bad' }),
      letter('a', 0, 1, { trace: 'x', 'dead-letter-error': 'bad again' }),
      letter('a', 0, 2, { 'dead-letter-topic': 'payments' }),
      letter('k', 0, 3, { 'event-type': 'login' }),
      letter('a', -1, 4),
      { ...letter('a', 0, 5), headers: [] },
    ],
  ]);
  expect(letters).toMatchObject([{ error: 'bad', original: { headers: [['trace', Buffer.from('x')]] } }]);
  expect(notSent).toEqual({ duplicate: 1, otherTopic: 1, otherEventType: 1, notDeadLetter: 2 });
  expect([...reached]).toEqual([[0, 6]]);
});

test('letters regain the order of their partition, in whatever order they failed', async () => {
  const { values } = await select([
    [letter('b', 0, 9), letter(null, 0, 5)],
    [letter(null, 0, 3), letter('a', 0, 1)],
  ]);
  expect(values).toEqual(['0:1', '0:3', '0:5', '0:9']);
});

test('a key that a growth has moved keeps its order across its two partitions', async () => {
  const { values } = await select([[letter('other', 3, 0), letter('a', 1, 500), letter('a', 3, 2)]]);
  expect(values.filter((value) => value !== '3:0')).toEqual(['1:500', '3:2']);
});

test('at the limit, the oldest letters are taken, and the progress stops before the others', async () => {
  const partitions = [
    [letter('a', 0, 1, {}, 10), letter('a', 0, 4, {}, 40)],
    [letter('b', 0, 2, {}, 20), letter('b', 0, 3, {}, 30)],
  ];
  const { values, reached, hasMore } = await select(partitions, 3);
  expect([values, Object.fromEntries(reached), hasMore]).toEqual([['0:1', '0:2', '0:3'], { 0: 1, 1: 2 }, true]);
  expect((await select(partitions, 4)).hasMore).toBe(false);
});

describe('after a growth from 2 to 4 partitions at offset 100', () => {
  const key = ['a', 'b', 'c', 'd', 'e', 'f'].find((it) => partitionFor(it, 4) >= 2);
  const [before, now] = [partitionFor(key, 2), partitionFor(key, 4)];
  const elsewhere = 1 - before;
  const notJava = 1 - partitionFor('z', 2);

  test.each([
    ["a key that followed Java's partitioner moves with it", [key, before, 5], [], now],
    ['records from before the growth prove nothing', [key, before, 5], [[key, before, 99]], now],
    ['a letter from after the growth stays', [key, elsewhere, 100], [], elsewhere],
    ['a letter from a producer with the old count follows its key', [key, before, 100], [[key, now, 0]], now],
    ['a letter without a key stays', [null, 1, 5], [], 1],
    ['a key goes where it is written now', [key, before, 5], [[key, elsewhere, 100]], elsewhere],
    ["a key that did not follow Java's partitioner has no place", [key, elsewhere, 5], [], undefined],
    ['a key has no place if others use another partitioner', [key, before, 5], [['z', notJava, 100]], undefined],
    ['a partition that does not exist is no place', [key, 4, 5], [], undefined],
  ])('%s', (_, [letterKey, partition, offset], recent, expected) => {
    const samples = [0, 1, 2, 3].map((index) => ({
      records: recent.filter((it) => it[1] === index).map(([name, , at]) => ({ key: Buffer.from(name), offset: at })),
    }));
    const place = letterPlacer({ partitions: 4, boundaries: [{ from: 2, to: 4, marks: [100, 100] }], samples });
    const original = { key: letterKey && Buffer.from(letterKey) };
    expect(place({ origin: { partition, offset }, original })).toBe(expected);
  });
});
