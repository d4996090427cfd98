/**
 * A process that cleans up after its parent, however the parent ends. It reads "+pid" and "-pid" lines; when the pipe
 * closes, it kills the process groups still listed and removes the folder given as its argument.
 */
import { rm } from 'node:fs/promises';
import { createInterface } from 'node:readline';

const groups = new Set<number>();

// A signal sent to every process at once must not end the one that cleans up.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => undefined);

for await (const line of createInterface({ input: process.stdin })) {
  const pid = Number(line);
  if (pid > 0) groups.add(pid);
  else groups.delete(-pid);
}

for (const pid of groups) {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // It has gone by itself.
  }
}
const [dir] = process.argv.slice(2);
if (dir) await rm(dir, { recursive: true, force: true, maxRetries: 10 });
