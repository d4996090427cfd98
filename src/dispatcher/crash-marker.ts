/**
 * A file that exists while the application may have requests of a dispatcher. A dispatcher that finds it at its start
 * follows a crash, and the application may still be working on what the previous one had sent.
 */
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export function crashMarker(folder: string, podUid: string) {
  // With `hostIPC`, the pods of a node share the folder.
  const path = join(folder, `ocg-dispatcher-${podUid}`);
  return {
    exists: () => existsSync(path),
    set: () => writeFileSync(path, ''),
    clear: () => rmSync(path, { force: true }),
  };
}
