/** Tests how the capacity estimator restores an earlier measurement. */
import { CapacityEstimator } from '../../../src/scaling/capacity.ts';

function estimatorThatProved100() {
  const capacity = new CapacityEstimator();
  capacity.recordLowerBound(10, { records: 1001, seconds: 9 });
  return capacity;
}

test('a restored measurement is raised to the proven rate if nothing has been measured', () => {
  const capacity = estimatorThatProved100();
  capacity.restore(80);
  expect(capacity.measured).toBe(100);
});

test('restoring a measurement from after a slowdown does not bring back the rate from before it', () => {
  const capacity = estimatorThatProved100();
  capacity.measure(600, { records: 1440, seconds: 30 }, true);
  capacity.restore(50);
  expect(capacity.measured).toBe(50);
});
