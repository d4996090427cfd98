import { setTimeout as sleep } from 'node:timers/promises';
import { readMetrics } from '../sandbox/metrics.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';

const MINUTE_MS = 60_000;

/** What the operator uses over the next minute, by its own metrics. */
export async function usageOverAMinute({ operator }: Sandbox) {
  const before = await readMetrics(operator);
  const began = performance.now();
  await sleep(MINUTE_MS);
  const after = await readMetrics(operator);
  const seconds = (performance.now() - began) / 1000;
  const rise = (series: RegExp) => after(series) - before(series);
  const memory = /^process_resident_memory_bytes/;
  return {
    corePercent: (100 * rise(/^process_cpu_seconds_total/)) / seconds,
    mebibytes: Math.max(before(memory), after(memory)) / 2 ** 20,
    // The only PUT is the renewal of the Lease.
    apiWrites: rise(/^rest_client_requests_total.*method="(POST|PATCH|DELETE)"/),
    apiReads: rise(/^rest_client_requests_total.*method="GET"/),
    brokerConnections: after(/^ocg_broker_connections/),
    brokerRequests: rise(/^ocg_broker_requests_total/),
  };
}
