import { REPLICAS_ANNOTATION, SIZE_REASON_ANNOTATION } from '../../../src/api/names.ts';
import { describeSizeCause } from '../../../src/plan/size-cause.ts';
import { externalSize, withStoredCause } from '../../../src/plan/size.ts';

const EXTERNAL = { scaling: { mode: 'External', minReplicas: 0 } };

function workloadAtZero(sizeReason) {
  const annotations = { [REPLICAS_ANNOTATION]: '0', [SIZE_REASON_ANNOTATION]: sizeReason };
  return { kind: 'Deployment', metadata: { annotations }, spec: { replicas: 0 } };
}

test('a workload that release 0.1.0 left to an autoscaler stays at zero', () => {
  expect(externalSize(EXTERNAL, workloadAtZero('an autoscaler of yours decides')).replicas).toBe(0);
});

test('a workload that the operator paused is scaled up again for its autoscaler', () => {
  expect(externalSize(EXTERNAL, workloadAtZero('it is paused')).replicas).toBe(1);
});

test.each(['an autoscaler of yours decides', 'any other text'])('an unchanged size keeps the reason "%s"', (text) => {
  const { cause } = withStoredCause({ replicas: 0, cause: { kind: 'Paused' } }, workloadAtZero(text));
  expect(describeSizeCause(cause)).toBe(text);
});
