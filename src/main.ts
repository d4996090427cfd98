#!/usr/bin/env node
/** The operator's entry point. It reads the settings, serves metrics and health probes, and runs one replica. */
import { once } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { requireNode } from './node-version.ts';
import { readSettings } from './settings.ts';
import { createLogger } from './telemetry/log.ts';
import { OperatorMetrics } from './telemetry/metrics.ts';
import { serve } from './telemetry/server.ts';

async function main(): Promise<number> {
  const signalled = Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  requireNode();
  // These imports are dynamic so that the version check runs before any library that needs a recent Node is loaded.
  const { withoutGeneratedApi } = await import('./kube/client-node.ts');
  const { Replica } = await withoutGeneratedApi(() => import('./controller/replica.ts'));

  // By default V8 lets the heap grow to four times its live size before it collects. Most of the operator's memory
  // would then be garbage.
  setFlagsFromString('--heap-growing-percent=20');

  const settings = readSettings(process.env);
  const log = createLogger(settings.OCG_LOG_LEVEL);
  const metrics = new OperatorMetrics();
  const replica = new Replica(settings, log, metrics);
  const ready = () => replica.ready;
  await serve({ host: settings.OCG_HTTP_HOST, port: settings.OCG_HTTP_PORT, metrics, ready });

  if ((await replica.run(signalled)) === 'deposed') {
    log.error('lost the Lease: exiting so that this replica restarts as a standby');
    return 1;
  }
  log.info('stopped');
  return 0;
}

const exitCode = await main().catch((error: unknown) => {
  createLogger('error').error('cannot start', { error });
  return 1;
});
process.exit(exitCode);
