/** What the lag sampler and the broker's inquiries make of records that are deleted, old or hidden. */
import { OffsetWatch } from '../../../src/controller/lag/offset-watch.ts';
import { OpenTransactionReporter, separateBarriers } from '../../../src/controller/lag/open-transaction.ts';
import { measureBacklog } from '../../../src/drivers/kafka/admin/backlog.ts';

test.each([
  ['a marker, where status showed no lag', false, 4],
  ['a record, where status showed lag', true, 3],
])('one offset that expired before the first sample is taken for %s', (_what, hadLag, from) => {
  const watch = new OffsetWatch();
  const offsets = { bounds: [{ start: 4, stable: 4, end: 4 }], committed: [3] };
  watch.update({ topics: [{ name: 't', offsets }] }, [{ read: 4 }], { at: 0, hadLag, counted: [] });
  expect(watch.deletedUnread).toEqual([{ topic: 't', partition: 0, from, to: 4 }]);
});

test('a thorough look finds the oldest record in the smallest of many backlogs', async () => {
  const bounds = Array.from({ length: 40 }, (_, partition) => ({ start: 0, end: partition === 39 ? 10 : 50 }));
  const scan = async (partition, offset) => ({
    to: offset + 5,
    records: 5,
    first: { offset, time: partition === 39 ? 1 : 1000 },
  });
  expect(await measureBacklog(scan, { topic: 't', thorough: true }, [], bounds)).toMatchObject({ oldest: 1 });
});

const blocked = (partition, hidden) => ({ topic: 't', partition, offset: 0, hidden, since: 0 });

test("a growth's barrier is not reported as an open transaction, and its own record is no lag", () => {
  const resource = { status: { topics: [{ name: 't', growth: { phase: 'Refreshing', from: 2, to: 4 } }] } };
  const split = separateBarriers(resource, [blocked(1, 9), blocked(2, 1), blocked(3, 6)]);
  expect(split).toEqual({ behindBarriers: 5, others: [blocked(1, 9)] });
});

test.each([
  ['KeepingUp', 'OpenTransaction'],
  ['StuckPartition', 'StuckPartition'],
])('beside an open transaction, %s becomes %s', async (reason, expected) => {
  const recommendation = await new OpenTransactionReporter().addTo(
    { lag: 0, state: { reason } },
    {},
    [blocked(0, 9)],
    100,
    30,
  );
  expect(recommendation).toMatchObject({ lag: 9, state: { reason: expected } });
});
