import { firstOffer } from '../../../chaos/edits/person.ts';
import { CHANGE_KINDS, planRounds } from '../../../chaos/edits/schedule.ts';

test('a seed makes the same changes each time, and every kind before it repeats one', () => {
  const kinds = planRounds(1, 95, 10).flatMap((plan) => plan.kinds);
  expect(kinds).toHaveLength(95);
  expect(kinds.slice(0, CHANGE_KINDS.length).toSorted()).toEqual(CHANGE_KINDS.toSorted());
  expect(planRounds(1, 95, 10)).toEqual(planRounds(1, 95, 10));
  expect(planRounds(2, 95, 10)[0].kinds).not.toEqual(kinds.slice(0, 10));
});

test("the person takes only the id that belongs to a condition's reason", () => {
  const command = (id) => `run kubectl annotate --overwrite -n a ocg b orderedconsumers.io/accept-data-loss=${id}`;
  const idOf = (reason, message) => firstOffer({ reason, message })?.id;
  expect(idOf('DataLost', `it is gone; ${command('Ab_-1')}; ${command('other')}`)).toBe('Ab_-1');
  expect(idOf('GrowthRefused', `${command('one,two')}.`)).toBe('one');
  expect(idOf('GrowthRefused', `set partitions back; ${command('drain')}`)).toBeUndefined();
  expect(idOf('TooManyPartitions', `set partitions back; ${command('drain')}`)).toBeUndefined();
});
