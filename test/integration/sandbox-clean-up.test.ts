import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { readLog } from '../../sandbox/process-group.ts';
import { waitFor } from '../../sandbox/wait.ts';

/** Starts a process that ignores SIGTERM and has a child, then closes or throws when told to. */
const owner = `
  import { Workspace } from './sandbox/workspace.ts';
  const workspace = new Workspace();
  const log = workspace.logFile('pids');
  await workspace.start({ file: 'sh', args: ['-c', 'trap "" TERM INT; sleep 600 & echo $$ $!; wait'], log });
  process.send({ dir: workspace.dir, log });
  process.once('message', (order) => {
    if (order === 'throw') throw new Error('on purpose');
    workspace.close();
  });
`;

/** A zombie is not running; in a container, nothing may ever collect it. */
function isRunning(pid) {
  try {
    return process.kill(pid, 0) && !readLog(`/proc/${pid}/stat`).includes(') Z ');
  } catch {
    return false;
  }
}

test.each([
  ['closes it', (child) => child.sendMessage('close')],
  ['throws', (child) => child.sendMessage('throw')],
  ['gets Ctrl-C', (child) => process.kill(-child.pid, 'SIGINT')],
  ['gets SIGTERM', (child) => child.kill('SIGTERM')],
  ['gets SIGKILL', (child) => child.kill('SIGKILL')],
])('no process or file of a workspace is left when its owner %s', async (_, end) => {
  const options = { ipc: true, serialization: 'json', detached: true, reject: false };
  const child = execa(process.execPath, ['--input-type=module', '--eval', owner], options);
  const { dir, log } = await child.getOneMessage();
  const pids = (await waitFor('the pids', () => readLog(log).match(/\d+/g))).map(Number);
  expect(pids.map(isRunning)).toEqual([true, true]);

  await end(child);
  await child;
  await waitFor('the processes to go', () => !pids.some(isRunning));
  await waitFor('the folder to go', () => !existsSync(dir));
});
