import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Command, ProcessGroup } from './process-group.ts';

export const repositoryRoot = join(import.meta.dirname, '..');

/** A temporary folder and the processes that use it. Neither outlives `close()` or this process, even after SIGKILL. */
export class Workspace {
  readonly dir = mkdtempSync(join(tmpdir(), 'ocg-sandbox-'));
  readonly #groups = new Set<ProcessGroup>();
  readonly #reaper = spawn(process.execPath, [join(import.meta.dirname, 'reaper.ts'), this.dir], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  readonly #reaped = once(this.#reaper, 'exit');
  readonly #closeSteps: (() => Promise<void>)[] = [];
  #closed = false;

  /** Creates a folder inside the workspace. */
  folder(...segments: string[]): string {
    this.#assertOpen();
    const path = join(this.dir, ...segments);
    mkdirSync(path, { recursive: true });
    return path;
  }

  logFile(name: string): string {
    return join(this.folder('logs'), `${name}.log`);
  }

  async start(command: Command): Promise<ProcessGroup> {
    this.#assertOpen();
    return ProcessGroup.start(command, (group) => {
      this.#groups.add(group);
      this.#reaper.stdin.write(`+${group.pid}\n`);
      void group.exited.then(() => {
        this.#groups.delete(group);
        this.#reaper.stdin.write(`-${group.pid}\n`);
      });
    });
  }

  /** Has `step` run at `close()`, before the processes are killed. */
  onClose(step: () => Promise<void>): void {
    this.#assertOpen();
    this.#closeSteps.push(step);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#closeSteps.map((step) => step()));
    await Promise.all([...this.#groups].map((group) => group.kill()));
    this.#reaper.stdin.end();
    await this.#reaped;
  }

  #assertOpen(): void {
    if (this.#closed) throw new Error('the sandbox has stopped');
  }
}
