import { once } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { addressRule } from './api/allowed-addresses.ts';
import { readSettings } from './settings.ts';
import { createLogger } from './telemetry/log.ts';
import { Metrics } from './telemetry/metrics.ts';
import { serve } from './telemetry/server.ts';

/** A server that does not answer must not hold up a stop: any write may be the last. */
const STOP_WITHIN_MS = 10_000;

async function main(): Promise<void> {
  const signalled = Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  // On an older Node, client-node crashes as it loads, so it is loaded after this check.
  if (parseInt(process.versions.node) < 22) throw new Error(`this is Node ${process.version}: use 22 or later`);
  const { KubeClient } = await import('./kube/client.ts');
  const { startOperator } = await import('./controller/operator.ts');
  // V8 lets garbage grow to four times the live heap before it collects, which would be most of the operator's memory.
  setFlagsFromString('--heap-growing-percent=30');
  const settings = readSettings(process.env);
  const log = createLogger(settings.OCG_LOG_LEVEL);
  const metrics = new Metrics();
  const kube = KubeClient.fromEnvironment(metrics);
  const operator = startOperator(kube, log, metrics, {
    allows: addressRule(settings.OCG_ALLOWED_ADDRESSES),
    throttleRate: settings.OCG_REPLICATION_THROTTLE,
  });
  const server = await serve({
    host: settings.OCG_HTTP_HOST,
    port: settings.OCG_HTTP_PORT,
    metrics,
    ready: () => operator.ready(),
  });

  await signalled;
  setTimeout(() => kube.close(), STOP_WITHIN_MS).unref();
  await operator.stop();
  await server.close();
  kube.close();
  log.info('stopped');
}

await main().catch((error: unknown) => {
  createLogger('error').error('cannot start', { error });
  process.exit(1);
});
