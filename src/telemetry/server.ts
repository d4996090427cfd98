import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Metrics } from './metrics.ts';

export interface ServerOptions {
  /** Omitted: every interface, IPv6 too where the machine has it. */
  host?: string;
  /** 0 takes a free port. */
  port: number;
  metrics: Metrics;
  ready: () => boolean;
}

export interface TelemetryServer {
  port: number;
  close(): Promise<void>;
}

interface Answer {
  status: number;
  body: string;
  type?: string;
}

/** Serves /metrics, /healthz and /readyz. Rejects if the port is taken. `close` does not wait for scrapers. */
export async function serve(options: ServerOptions): Promise<TelemetryServer> {
  const server = createServer((request, response) => {
    void answer(request.url?.split('?')[0], options)
      .catch((error: unknown): Answer => ({ status: 500, body: `${String(error)}\n` }))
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

async function answer(path: string | undefined, { metrics, ready }: ServerOptions): Promise<Answer> {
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
