#!/usr/bin/env node
/** `kubectl ocg`. */
import { requireNode } from '../node-version.ts';

requireNode();
const { run } = await import('./program.ts');
process.exitCode = await run(process.argv.slice(2));
