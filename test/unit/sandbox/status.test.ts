import { phaseOf } from '../../../sandbox/nodes/status.ts';

const running = { state: { running: {} } };
const waiting = { state: { waiting: {} } };
const crashed = { ...waiting, lastState: { terminated: { exitCode: 1 } } };
const exited = (exitCode) => ({ state: { terminated: { exitCode } } });

test.each([
  ['Pending', 'one container has never run', [running, waiting]],
  ['Running', 'a container waits for its restart', [crashed]],
  ['Running', 'only some containers have ended', [running, exited(0)]],
  ['Succeeded', 'all have ended well', [exited(0), exited(0)]],
  ['Failed', 'all have ended, one badly', [exited(0), exited(137)]],
])('a pod is %s when %s', (phase, _, containers) => {
  expect(phaseOf(containers)).toBe(phase);
});
