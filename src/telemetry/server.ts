/** The HTTP server of the operator and of the dispatcher, for Prometheus and for the kubelet's liveness and readiness probes. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { OperatorMetrics } from './metrics.ts';

export interface TelemetryServerOptions {
  /** If omitted, the server listens on every interface, including IPv6 where the machine has it. */
  host?: string;
  /** Port 0 picks a free port. */
  port: number;
  metrics: Pick<OperatorMetrics, 'render'> & { contentType: string };
  ready: () => boolean;
  /** Further paths. Each is answered when its function has resolved. */
  hooks?: Record<`/${string}`, () => Promise<void>>;
}

export interface TelemetryServer {
  port: number;
  close(): Promise<void>;
}

interface TelemetryResponse {
  status: number;
  body: string;
  type?: string;
}

/** Serves /metrics, /healthz and /readyz. Rejects if the port is taken. `close` does not wait for scrapers. */
export async function serve(options: TelemetryServerOptions): Promise<TelemetryServer> {
  const server = createServer((request, response) => {
    void respondTo(request.url?.split('?')[0], options)
      .catch((error: unknown): TelemetryResponse => ({ status: 500, body: `${String(error)}\n` }))
      .then(({ status, body, type = 'text/plain' }) => response.writeHead(status, { 'content-type': type }).end(body));
  });
  await once(server.listen({ host: options.host, port: options.port }), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

async function respondTo(
  path: string | undefined,
  { metrics, ready, hooks = {} }: TelemetryServerOptions,
): Promise<TelemetryResponse> {
  const [, hook] = Object.entries(hooks).find(([hookPath]) => hookPath === path) ?? [];
  if (hook) return hook().then(() => ({ status: 200, body: 'ok\n' }));
  switch (path) {
    case '/metrics':
      return { status: 200, body: await metrics.render(), type: metrics.contentType };
    case '/healthz':
      return { status: 200, body: 'ok\n' };
    case '/readyz':
      return ready() ? { status: 200, body: 'ok\n' } : { status: 503, body: 'not ready\n' };
    default:
      return { status: 404, body: 'not found: try /metrics, /healthz or /readyz\n' };
  }
}
