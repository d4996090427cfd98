/**
 * `npm run pack:client [-- folder]` makes the archive of `ordered-consumer-client`, and prints its path. It holds the built
 * files that the library reaches, and depends on the packages that those import.
 */
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import ts from 'typescript';
import { repositoryRoot } from '../sandbox/workspace.ts';

const ENTRY = 'dist/client/index';
/** It is started by its path, so no import leads to it. */
const WORKER = 'dist/client/consumer/heartbeat-thread/worker.js';
/** The application gives the library its own, so that both use one registry. */
const PEER = 'prom-client';

interface Manifest {
  version: string;
  engines: object;
  dependencies: Record<string, string>;
}

const read = (path: string) => readFileSync(join(repositoryRoot, path), 'utf8');
const packageOf = (specifier: string) => specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');

function trace(roots: string[]): { files: Set<string>; packages: Set<string> } {
  const files = new Set(roots);
  const packages = new Set<string>();
  for (const file of files) {
    for (const { fileName } of ts.preProcessFile(read(file), true, true).importedFiles) {
      const path = join(dirname(file), fileName);
      if (fileName.startsWith('.')) files.add(file.endsWith('.d.ts') ? path.replace(/\.[jt]s$/, '.d.ts') : path);
      else if (!isBuiltin(fileName)) packages.add(packageOf(fileName));
    }
  }
  return { files, packages };
}

function manifestFor(packages: Set<string>) {
  const { version, engines, dependencies } = JSON.parse(read('package.json')) as Manifest;
  const needed = Object.entries(dependencies).filter(([name]) => packages.has(name) && name !== PEER);
  return {
    name: 'ordered-consumer-client',
    version,
    description: 'A Kafka producer and consumer for Node that keep order.',
    type: 'module',
    engines,
    exports: { '.': { types: `./${ENTRY}.d.ts`, default: `./${ENTRY}.js` }, './package.json': './package.json' },
    dependencies: Object.fromEntries(needed),
    peerDependencies: { [PEER]: dependencies[PEER] },
    peerDependenciesMeta: { [PEER]: { optional: true } },
  };
}

if (!existsSync(join(repositoryRoot, WORKER))) throw new Error('the library is not built: run npm run build');
const { files, packages } = trace([`${ENTRY}.js`, `${ENTRY}.d.ts`, WORKER]);
const destination = resolve(process.argv[2] ?? '.');
const folder = mkdtempSync(join(tmpdir(), 'ordered-consumer-client-'));
try {
  for (const file of files) cpSync(join(repositoryRoot, file), join(folder, file));
  cpSync(join(repositoryRoot, 'docs/client.md'), join(folder, 'README.md'));
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifestFor(packages), null, 2)}\n`);
  const { stdout } = await execa('npm', ['pack', '--silent', '--pack-destination', destination], { cwd: folder });
  console.log(join(destination, stdout));
} finally {
  rmSync(folder, { recursive: true });
}
