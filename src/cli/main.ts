#!/usr/bin/env node
/** The entry point of the kubectl plugin, `kubectl ocg`. */
import { requireNode } from '../node-version.ts';

requireNode();
// The import is dynamic so that the version check runs before any library is loaded.
const { run } = await import('./program.ts');
process.exitCode = await run(process.argv.slice(2));
