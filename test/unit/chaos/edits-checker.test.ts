import { findBlindSpots, findHarm } from '../../../chaos/edits/checker/check.ts';
import { Journal } from '../../../chaos/edits/journal.ts';

const TOPIC = { cluster: 'first', topic: 'payments' };
const SECOND = 1000;

/** Record `id` is sent at `id` seconds, and by default lies at offset `id` of the only partition. */
const record = (id, fields = {}) => ({
  ...TOPIC,
  id,
  at: id * SECOND,
  key: 'a',
  incarnation: 0,
  partition: 0,
  offset: id,
  partitionCount: 1,
  inSequence: true,
  ...fields,
});

const consumer = { pid: 1, reader: 'ledger', group: 'g', ordering: 'Global' };
const handled = (id, fields = {}) => ({ ...consumer, kind: 'handled', id, ...fields });
const committed = (offset) => ({ ...consumer, kind: 'committed', topic: TOPIC.topic, partition: 0, offset });
const cause = (kind, seconds, fields = {}) => ({ ...TOPIC, kind, at: seconds * SECOND, incarnation: 0, ...fields });
const accepted = (reason, seconds = 50, message = 'about payments') => ({ at: seconds * SECOND, reason, message });
const status = (seconds, green) => ({ at: seconds * SECOND, green, summary: '' });
const orderings = (...list) => ({ orderings: list.map(([seconds, ordering]) => ({ at: seconds * SECOND, ordering })) });

/** Events follow each other from 100 s on. Status is green but for the time from 10 s to 60 s. */
function historyOf({ events = [], reader = {}, ...fields }) {
  return {
    sent: [record(1), record(2), record(3)],
    events: events.map((it, index) => ({ at: (100 + index) * SECOND, ...(typeof it === 'number' ? handled(it) : it) })),
    readers: [
      { id: 'ledger', addedAt: 0, startFrom: 'Earliest', topics: [TOPIC], ...orderings([0, 'Global']), ...reader },
    ],
    replays: [],
    causes: [],
    statuses: [status(0.5, true), status(10, false), status(60, true)],
    acceptances: [],
    settled: true,
    ...fields,
  };
}

const violations = (fields) =>
  findHarm(historyOf(fields))
    .filter(({ excuse }) => excuse === undefined)
    .map(({ kind, record }) => `${kind} ${record.id}`);

describe('loss', () => {
  const truncated = { events: [3], causes: [cause('truncated', 5, { logStartOffsets: [3] })] };
  const retention = { loweredAt: 3 * SECOND, seenAt: 6 * SECOND };
  const expired = { events: [3], causes: [cause('truncated', 5, { logStartOffsets: [3], retention })] };
  const reported = { ...truncated, acceptances: [accepted('RecordsLost')] };
  const both = ['lost 1', 'lost 2'];
  const moved = (reader) => ({
    events: [],
    causes: [cause('offsetsMoved', 5, { reader, from: [2], to: [3] })],
    acceptances: [accepted('OffsetsMoved')],
  });

  test.each([
    ['a complete history has none', { events: [1, 2, 3] }, []],
    ['a record that was never handled is lost', { events: [1, 2] }, ['lost 3']],
    ['a removed reader owes only what it passed over', { events: [2], reader: { removedAt: 9 } }, ['lost 1']],
    ['a stuck reader owes only what it passed over', { events: [2], settled: false }, ['lost 1']],
    [
      'Latest owes what came after its start',
      { reader: { startFrom: 'Latest' }, statuses: [status(2.5, true)] },
      ['lost 3'],
    ],
    ['records deleted before a reader started are not owed', { ...truncated, statuses: [status(6, true)] }, []],
    ['a cause alone is no excuse', truncated, both],
    ['an acceptance alone is no excuse', { ...reported, causes: [] }, both],
    ['a reported and accepted loss is excused', reported, []],
    ['the excuse ends at the log start offset', { ...reported, events: [] }, ['lost 3']],
    ['another reason is no excuse', { ...truncated, acceptances: [accepted('StrayRecords')] }, both],
    [
      'a message about another topic is no excuse',
      { ...truncated, acceptances: [accepted('RecordsLost', 50, 'visits')] },
      both,
    ],
    [
      'an acceptance from before the harm is no excuse',
      { ...truncated, acceptances: [accepted('RecordsLost', 4)] },
      both,
    ],
    ['a late report is no excuse', { ...reported, statuses: [status(0.5, true), status(40, false)] }, both],
    [
      'a report that lapsed before it was accepted is no excuse',
      { ...reported, statuses: [status(0.5, true), status(6, false), status(30, true), status(31, false)] },
      both,
    ],
    [
      'a risk accepted before retention struck is an excuse',
      { ...expired, acceptances: [accepted('RecordsAtRisk', 4)] },
      [],
    ],
    ['a risk accepted afterwards is not', { ...expired, acceptances: [accepted('RecordsAtRisk', 7)] }, both],
    ['a risk does not excuse delete_records', { ...truncated, acceptances: [accepted('RecordsAtRisk', 4)] }, both],
    ['moved offsets excuse only the skipped range', moved('ledger'), ['lost 1', 'lost 3']],
    ["another group's moved offsets excuse nothing", moved('stats'), ['lost 1', 'lost 2', 'lost 3']],
    [
      'stray records do not excuse the backlog from before the edit',
      { events: [1], causes: [cause('topicLeft', 2.5)], acceptances: [accepted('StrayRecords')] },
      ['lost 2'],
    ],
    ['an abandoned topic is excused', { causes: [cause('topicLeft', 5)], acceptances: [accepted('Draining')] }, []],
    [
      'a deleted topic does not excuse what was sent after the acceptance',
      {
        sent: [record(1), record(70, { incarnation: 1, offset: 0 })],
        causes: [cause('topicDeleted', 5)],
        acceptances: [accepted('DataLost')],
      },
      ['lost 70'],
    ],
  ])('%s', (_name, fields, expected) => expect(violations(fields)).toEqual(expected));
});

describe('order', () => {
  const twoKeys = { sent: [record(1), record(2, { key: 'b', partition: 1 })], events: [2, 1] };
  const grown = { sent: [record(1), record(2), record(3, { partition: 1, partitionCount: 2 })], events: [3, 1, 2] };
  const unordered = (from, to) => ({ ...grown, causes: [cause('grownUnordered', 2.5, { from, to })] });
  const added = { ...grown, causes: [cause('partitionsAdded', 2.5, { from: 1, to: 2 })] };
  const both = ['reordered 1', 'reordered 2'];
  const replayed = [1, 2, 3, ...[3, 1, 2].map((id) => handled(id, { group: 'new', pid: 2 }))];

  test.each([
    ['Global holds across keys', twoKeys, ['reordered 1']],
    ['PerKey does not', { ...twoKeys, reader: orderings([0, 'PerKey']) }, []],
    ['None promises nothing', { ...grown, reader: orderings([0, 'None']) }, []],
    [
      'an edit to None gives up the order of the backlog',
      { ...grown, reader: orderings([0, 'PerKey'], [5, 'None']) },
      [],
    ],
    ['an edit to PerKey keeps it', { ...grown, reader: orderings([0, 'Global'], [5, 'PerKey']) }, both],
    [
      'overlapping keys are excused once accepted',
      { ...twoKeys, causes: [cause('keyChanged', 1.5, { to: 'b' })], acceptances: [accepted('KeysOverlapped')] },
      [],
    ],
    ['Unordered excuses its own growth', unordered(1, 2), []],
    ['Unordered does not excuse an earlier growth', unordered(2, 4), both],
    ['no growth excuses a swap within a partition', { ...unordered(1, 2), events: [3, 2, 1] }, ['reordered 1']],
    ['added partitions need an acceptance', added, both],
    ['added partitions are excused once accepted', { ...added, acceptances: [accepted('PartitionsAdded')] }, []],
    ['a replay must be in order too', { ...grown, events: replayed, replays: [{ at: 9, group: 'new' }] }, both],
    ['a crossing accepted too late is no excuse', { ...grown, acceptances: [accepted('CrossesGrowth', 200)] }, both],
    ['nor is one accepted before the growth', { ...grown, acceptances: [accepted('CrossesGrowth', 1.5)] }, both],
    [
      'a replay may bring back what Latest skipped',
      {
        reader: { startFrom: 'Latest' },
        statuses: [status(2.5, true)],
        events: [3, ...[1, 2, 3].map((id) => handled(id, { group: 'new', pid: 2 }))],
        replays: [{ at: 9, group: 'new' }],
      },
      [],
    ],
    ['a crossed growth is excused once accepted', { ...grown, acceptances: [accepted('CrossesGrowth')] }, []],
  ])('%s', (_name, fields, expected) => expect(violations(fields)).toEqual(expected));
});

describe('repeats', () => {
  const again = (fields) => handled(3, { pid: 2, ...fields });
  const afresh = { events: [1, 2, 3, committed(4), again({ group: 'new' })], replays: [{ at: 9, group: 'new' }] };
  const rewound = (offset) => ({
    events: [1, 2, { ...handled(3), at: 102 * SECOND }, committed(4), again()],
    replays: [{ at: 103.5 * SECOND, group: 'g', from: { ...TOPIC, offsets: [offset] } }],
  });

  test.each([
    ['a successor may repeat what was not committed', { events: [1, 2, 3, committed(3), again()] }, []],
    ['it may not repeat what was committed', { events: [1, 2, 3, committed(4), again()] }, ['repeated 3']],
    ['one process may repeat after a rebalance', { events: [1, 2, 3, { ...consumer, kind: 'revoked' }, 3] }, []],
    ['it may not repeat without one', { events: [1, 2, 3, 3] }, ['repeated 3']],
    ['a group that nobody asked for may not repeat', { events: [1, 2, 3, again({ group: 'new' })] }, ['repeated 3']],
    ['a requested group may', afresh, []],
    ['but only once', { ...afresh, events: [...afresh.events, again({ group: 'new' })] }, ['repeated 3']],
    ['a rewind covers the records from its offset on', rewound(3), []],
    ['it covers no earlier record', rewound(4), ['repeated 3']],
  ])('%s', (_name, fields, expected) => expect(violations(fields)).toEqual(expected));
});

describe('a move that the plugin has reported', () => {
  const successor = (id) => handled(id, { pid: 2 });

  /** Its times leave room for four events before the move. */
  function moved(from, to, { id = 'ledger', groupId = 'g', topic = TOPIC.topic, passesOver = 9 } = {}) {
    const journal = new Journal();
    const move = {
      endTime: new Date(103.5 * SECOND).toISOString(),
      passesOver,
      from: [{ topic, offsets: from }],
      to: [{ topic, offsets: to }],
    };
    journal.recordMove({ cluster: { name: TOPIC.cluster } }, { id, groupId }, move);
    return { replays: journal.replays, causes: journal.causes };
  }
  const readAgain = (...ids) => ({ events: [1, 2, 3, committed(4), ...ids.map(successor)] });
  const all = ['lost 1', 'lost 2', 'lost 3'];

  test.each([
    ['a skip excuses its record', { ...moved([2], [3]), events: [1, 3] }, []],
    ['it excuses neither neighbour', moved([2], [3]), ['lost 1', 'lost 3']],
    ['nor more records than it has counted', moved([1], [3], { passesOver: 1 }), ['lost 1', 'lost 3']],
    ['nor the same offset of a partition that was not moved', moved([-1, 2], [-1, 3]), all],
    ['nor that of another topic', moved([2], [3], { topic: 'visits' }), all],
    ["nor another event type's loss", moved([2], [3], { id: 'stats' }), all],
    ['a jump excuses no repeat', { ...moved([1], [4]), ...readAgain(2) }, ['repeated 2']],
    ['a rewind excuses no loss', moved([4], [1]), all],
    ['a rewind may repeat its range', { ...moved([4], [2]), ...readAgain(2, 3) }, []],
    ['but nothing before it', { ...moved([4], [2]), ...readAgain(1, 2, 3) }, ['repeated 1']],
    ['and nothing after it', { ...moved([3], [2]), ...readAgain(2, 3) }, ['repeated 3']],
    ['and only once', { ...moved([4], [3]), ...readAgain(3, 3) }, ['repeated 3']],
    ['and only in order', { ...moved([4], [2]), ...readAgain(3, 2) }, ['reordered 2']],
    ['and only after the move', { ...moved([4], [3]), events: [1, 2, 3, 3] }, ['repeated 3']],
    ['and only in its group', { ...moved([4], [3], { groupId: 'other' }), ...readAgain(3) }, ['repeated 3']],
  ])('%s', (_name, fields, expected) => expect(violations(fields)).toEqual(expected));
});

test('two Global consumers may follow each other, but not take turns', () => {
  const successor = (id) => handled(id, { pid: 2 });
  expect(violations({ events: [1, successor(2), successor(3)] })).toEqual([]);
  expect(violations({ events: [1, successor(2), 3] })).toEqual(['concurrent 3']);
});

test('a history in which a witness saw nothing proves nothing', () => {
  expect(findBlindSpots(historyOf({ events: [1, committed(2)] }))).toEqual([]);
  expect(findBlindSpots(historyOf({ sent: [], statuses: [] }))).toHaveLength(4);
});
