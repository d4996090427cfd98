import fc from 'fast-check';
import { planPlacement } from '../../../src/drivers/kafka/policy/placement.ts';

const healthy = (replicas) => ({ leader: replicas[0], replicas, inSync: replicas });
const inRacks = (...racks) => racks.map((rack, at) => ({ id: at + 1, rack }));

test('replicas spread over as many racks as there are, and none moves that could stay', () => {
  const brokers = inRacks('a', 'a', 'b', 'b', 'c', 'c');
  const racksOf = (replicas) => new Set(replicas.map((id) => brokers[id - 1].rack)).size;
  const partitions = fc.array(fc.shuffledSubarray([1, 2, 3, 4, 5, 6], { minLength: 1 }), { minLength: 1 });
  const property = fc.property(partitions, fc.integer({ min: 1, max: 6 }), (before, target) => {
    const assignments = planPlacement(before.map(healthy), brokers, target);
    expect(assignments).toHaveLength(before.filter(({ length }) => length !== target).length);
    for (const { index, replicas } of assignments) {
      const old = before[index];
      expect([new Set(replicas).size, replicas[0]]).toEqual([target, old[0]]);
      expect(replicas.filter((id) => old.includes(id))).toHaveLength(Math.min(old.length, target));
      expect(racksOf(replicas)).toBe(Math.min(3, target, racksOf(old) + Math.max(0, target - old.length)));
    }
  });
  fc.assert(property, { seed: 1 });
});

test('without racks, new replicas even out the brokers', () => {
  const assignments = planPlacement(
    Array(12).fill(healthy([1])),
    inRacks(undefined, undefined, undefined, undefined),
    2,
  );
  expect([2, 3, 4].map((id) => assignments.filter(({ replicas }) => replicas[1] === id).length)).toEqual([4, 4, 4]);
});

test('a replica on a dead broker is dropped first, even the preferred leader', () => {
  const partition = { leader: 2, replicas: [9, 2, 1], inSync: [2, 1] };
  expect(planPlacement([partition], inRacks('a', 'b'), 2)).toEqual([{ index: 0, replicas: [2, 1] }]);
});
