import { OperatorMetrics } from '../../../src/telemetry/metrics.ts';
import { serve } from '../../../src/telemetry/server.ts';

let metrics, server, ready;

beforeEach(async () => {
  metrics = new OperatorMetrics();
  ready = false;
  server = await serve({ host: '127.0.0.1', port: 0, metrics, ready: () => ready });
});
afterEach(() => server.close());

const get = (path) => fetch(`http://127.0.0.1:${server.port}${path}`);
const status = async (path) => (await get(path)).status;
const scrape = async () => (await get('/metrics')).text();

test('the operator is healthy at once, and ready only once its readiness check passes', async () => {
  expect([await status('/healthz'), await status('/readyz'), await status('/other')]).toEqual([200, 503, 404]);
  ready = true;
  expect(await status('/readyz?verbose')).toBe(200);
});

test("the reconcile metrics have controller-runtime's names", async () => {
  metrics.recordReconcile('error', 0.2);
  metrics.recordRequest('GET', undefined);
  const text = await scrape();
  expect(text).toContain('controller_runtime_reconcile_total{controller="orderedconsumergroup",result="error"} 1');
  expect(text).toContain('controller_runtime_reconcile_time_seconds_sum{controller="orderedconsumergroup"} 0.2');
  expect(text).toContain('rest_client_requests_total{method="GET",code="<error>"} 1');
});

test('process metrics are served, except those that need constant sampling', async () => {
  const text = await scrape();
  expect(text).toContain('process_resident_memory_bytes');
  expect(text).not.toContain('nodejs_eventloop_lag_p99_seconds');
});

test("a gauge's series vanishes with its resource", async () => {
  const lags = new Map([['users', 7]]);
  metrics.gauge('ocg_lag', 'Lag.', ['name'], () => [...lags].map(([name, value]) => ({ labels: { name }, value })));
  expect(await scrape()).toContain('ocg_lag{name="users"} 7');
  lags.clear();
  expect(await scrape()).not.toContain('ocg_lag{');
});

test('a gauge that throws fails the scrape, not the process', async () => {
  metrics.gauge('ocg_broken', 'Broken.', [], () => {
    throw new Error('broken');
  });
  expect([await status('/metrics'), await status('/healthz')]).toEqual([500, 200]);
});

test('starting on a port that is in use fails', async () => {
  const second = serve({ host: '127.0.0.1', port: server.port, metrics, ready: () => true });
  await expect(second).rejects.toMatchObject({ code: 'EADDRINUSE' });
});
