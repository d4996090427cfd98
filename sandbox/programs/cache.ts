import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import envPaths from 'env-paths';
import { lock } from 'proper-lockfile';
import { lastLines, readLog } from '../process-group.ts';
import { Workspace } from '../workspace.ts';

/** Runs one step of an installation, and throws with its output if it fails. */
export type Run = (file: string, args: string[], options?: { cwd?: string; env?: NodeJS.ProcessEnv }) => Promise<void>;

/** Creates `dir` and fills it. */
export type Install = (dir: string, run: Run) => Promise<void>;

const cacheRoot = process.env.SANDBOX_CACHE ?? envPaths('ordered-consumer-operator', { suffix: '' }).cache;

/**
 * Gives the folder of a finished installation, running `install` if there is none. It is built in place, because conda
 * and venv write their own path into files, and counts only once it has a marker. A lock keeps other processes out.
 */
export async function cached(name: string, install: Install, root = cacheRoot): Promise<string> {
  const dir = join(root, name);
  const marker = join(dir, '.complete');
  if (existsSync(marker)) return dir;
  await mkdir(root, { recursive: true });
  await withProgress(name, async () => {
    const retries = { retries: 7200, factor: 1, minTimeout: 500 };
    const release = await lock(dir, { realpath: false, stale: 15_000, update: 2000, retries });
    try {
      if (existsSync(marker)) return;
      await rm(dir, { recursive: true, force: true });
      await installInWorkspace(dir, install);
      await writeFile(marker, '');
    } finally {
      await release();
    }
  });
  return dir;
}

/** The workspace ends an interrupted installer, which would otherwise go on writing without the lock. */
async function installInWorkspace(dir: string, install: Install): Promise<void> {
  const workspace = new Workspace();
  const log = workspace.logFile('install');
  try {
    await install(dir, async (file, args, { cwd, env } = {}) => {
      const step = await workspace.start({ file, args, log, cwd, env: { ...process.env, ...env } });
      if ((await step.exited) === 0) return;
      throw new Error(`${basename(file)} could not install ${basename(dir)}:\n${lastLines(readLog(log), 20)}`);
    });
  } finally {
    await workspace.close();
  }
}

async function withProgress(name: string, work: () => Promise<void>): Promise<void> {
  const started = Date.now();
  const say = (text: string) => process.stderr.write(`${text}\n`);
  const elapsed = () => `${Math.round((Date.now() - started) / 1000)} s`;
  say(`Fetching ${name} (once; it is cached)`);
  const ticker = setInterval(() => say(`Still fetching ${name} (${elapsed()})`), 10_000);
  await work().finally(() => clearInterval(ticker));
  say(`Fetched ${name} in ${elapsed()}`);
}
