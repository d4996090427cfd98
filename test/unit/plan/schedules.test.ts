import { scheduledAt } from '../../../src/plan/schedules.ts';
import { Scenario } from '../../support/model/scenario.ts';

const OFFICE = { start: '30 8 * * 1-5', end: '0 18 * * 1-5', timeZone: 'Europe/Berlin', minReplicas: 3 };
const NIGHT = { start: '0 22 * * *', end: '0 6 * * *', timeZone: 'UTC', minReplicas: 2 };

const at = (time, ...schedules) => scheduledAt({ scaling: { schedules } }, Date.parse(time));

test.each([
  ['2027-01-04T07:29:59Z', OFFICE, 0],
  ['2027-01-04T07:30:00Z', OFFICE, 3],
  ['2027-01-04T17:00:00Z', OFFICE, 0],
  ['2027-01-09T12:00:00Z', OFFICE, 0],
  ['2027-07-05T06:30:00Z', OFFICE, 3],
  ['2027-01-04T23:00:00Z', NIGHT, 2],
  ['2027-01-05T05:59:00Z', NIGHT, 2],
  ['2027-01-05T12:00:00Z', NIGHT, 0],
  ['2027-01-09T12:00:00Z', { ...OFFICE, end: '0 18 * * *' }, 0],
  ['2027-01-04T03:00:00Z', { ...OFFICE, timeZone: 'Asia/Kolkata' }, 3],
  ['2027-01-04T13:29:00Z', { ...OFFICE, timeZone: 'America/New_York' }, 0],
  // In Berlin, 28 March 2027 has no hour from two to three.
  ['2027-03-27T12:00:00Z', { ...OFFICE, start: '30 2 * * *', end: '0 3 * * *' }, 0],
  ['2027-03-28T12:00:00Z', { ...OFFICE, start: '30 2 * * *', end: '0 3 * * *' }, 0],
  ['2027-03-28T01:00:00Z', { ...OFFICE, start: '30 2 * * *', end: '0 4 * * *' }, 3],
  ['2027-01-04T10:16:00Z', { ...NIGHT, start: '5/10 * ? * MON', end: ' 9/10  * * jan * ' }, 2],
])('at %s, %j asks for %d pods', (time, schedule, pods) => {
  expect(at(time, schedule)).toMatchObject({ minReplicas: pods, finding: undefined });
});

test('the highest open window counts, and the plan is due again at the next change', () => {
  const always = { ...NIGHT, start: '0 0 1 1 *', end: '0 0 31 12 *' };
  expect(at('2027-01-04T12:00:00Z', always, OFFICE)).toMatchObject({
    minReplicas: 3,
    changesAt: Date.parse('2027-01-04T17:00:00Z'),
  });
});

test.each([
  [{ timeZone: 'Europe/Atlantis' }, /schedules\[1\]\.timeZone is unknown: write an IANA name/],
  [{ start: '61 * * * *' }, /schedules\[1\]\.start is no cron expression/],
  [{ end: '0 0 30 2 *' }, /schedules\[1\]\.end is no cron expression/],
])('%j is named, and the other schedules go on', (fields, message) => {
  expect(at('2027-01-04T23:00:00Z', NIGHT, { ...OFFICE, ...fields })).toMatchObject({
    minReplicas: 2,
    finding: { reason: 'InvalidSpec', message: expect.stringMatching(message) },
  });
});

test('an event type at zero gets its pods for a window, within its partitions, and gives them back after it', async () => {
  const scaling = { minReplicas: 0, schedules: [{ ...NIGHT, minReplicas: 9 }] };
  const world = new Scenario().edit([{ name: 'work', topic: 't', ordering: 'PerKey', scaling }]);
  const statusAt = async (time) => {
    world.kafka.now = Date.parse(time);
    await world.settle();
    return world.resource.status.eventTypes[0];
  };
  expect(await statusAt('2027-01-04T21:00:00Z')).toMatchObject({ replicas: 0 });
  expect(await statusAt('2027-01-04T22:00:00Z')).toMatchObject({
    replicas: 4,
    sizeReason: expect.stringMatching(/schedules/),
  });
  expect(await statusAt('2027-01-05T06:00:00Z')).toMatchObject({ replicas: 0 });
});
