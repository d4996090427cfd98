import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Deployment, Pod } from '../src/api/kubernetes.ts';
import { operatorNamespace } from './chart.ts';
import type { ControlPlane } from './control-plane.ts';
import { writeKubeconfig } from './kubeconfig.ts';
import { resolveEnvironment } from './nodes/environment.ts';
import { sourceReader } from './nodes/sources.ts';
import { freePort, loopback } from './ports.ts';
import { type ProcessGroup, readLog } from './process-group.ts';
import { repositoryRoot, type Workspace } from './workspace.ts';

export interface Operator {
  /** Where `/metrics`, `/healthz` and `/readyz` are. It stays the same across restarts. */
  readonly url: string;
  /** A kubeconfig with the rights of the chart's ServiceAccount. */
  readonly kubeconfig: string;
  /** Undefined while it is not running. */
  readonly pid: number | undefined;
  /** Resolves when it is ready. `env` is laid over the Deployment's, for this run only. */
  start: (options?: { env?: Record<string, string> }) => Promise<void>;
  /** SIGTERM, and SIGKILL after the Deployment's grace period. Resolves to the exit code. */
  stop: () => Promise<number | undefined>;
  kill: () => Promise<void>;
  /** The output of all runs. */
  logs: () => string;
}

export async function buildOperator(workspace: Workspace, env: Record<string, string>): Promise<void> {
  const log = workspace.logFile('build');
  const command = { file: 'npm', args: ['run', 'build'], cwd: repositoryRoot, env: { ...process.env, ...env } };
  const build = await workspace.start({ ...command, log });
  if ((await build.exited) !== 0) throw new Error(`the operator does not build:\n${readLog(log)}`);
}

/** Runs the built operator as the Deployment would: with its variables and its ServiceAccount, and nothing of ours. */
export async function prepareOperator(
  workspace: Workspace,
  controlPlane: ControlPlane,
  deployment: Deployment,
): Promise<Operator> {
  const spec = deployment.spec?.template.spec;
  const kubeconfig = join(workspace.folder('operator'), 'kubeconfig');
  const token = await requestToken(controlPlane, spec?.serviceAccountName ?? 'default');
  await writeKubeconfig(kubeconfig, { ...controlPlane.credentials, token }, operatorNamespace);
  const port = await freePort();
  const url = `http://${loopback}:${port}`;
  const local = { KUBECONFIG: kubeconfig, OCG_HTTP_HOST: loopback, OCG_HTTP_PORT: String(port) };
  const log = workspace.logFile('operator');
  let current: ProcessGroup | undefined;

  return {
    url,
    kubeconfig,
    get pid() {
      return current?.running ? current.pid : undefined;
    },
    async start(options = {}) {
      if (current?.running) throw new Error('the operator is running: stop it first');
      const env = { ...(await podEnvironment(controlPlane, deployment)), ...local, ...options.env };
      current = await workspace.start({
        file: process.execPath,
        // As the image's entry point.
        args: ['--max-semi-space-size=16', 'dist/main.js'],
        cwd: repositoryRoot,
        env,
        log,
      });
      await current.ready('the operator was ready', async () => {
        return (await fetch(`${url}/readyz`, { signal: AbortSignal.timeout(5000) })).ok;
      });
    },
    stop: async () => current?.stop((spec?.terminationGracePeriodSeconds ?? 30) * 1000),
    async kill() {
      await current?.kill();
    },
    logs: () => readLog(log),
  };
}

async function requestToken({ api }: ControlPlane, serviceAccount: string): Promise<string> {
  const path = `/api/v1/namespaces/${operatorNamespace}/serviceaccounts/${serviceAccount}/token`;
  const request = { spec: { expirationSeconds: 365 * 24 * 3600 } };
  return (await api.create<{ status: { token: string } }>(path, request)).status.token;
}

/** The variables of a new pod of the Deployment. */
async function podEnvironment({ api }: ControlPlane, deployment: Deployment): Promise<Record<string, string>> {
  const { metadata, spec } = deployment.spec?.template ?? {};
  const container = spec?.containers[0];
  if (!container) throw new Error("the chart's Deployment has no container");
  const uid = randomUUID();
  const name = `${deployment.metadata.name}-${uid.slice(0, 5)}`;
  const pod: Pod = { metadata: { ...metadata, name, namespace: operatorNamespace, uid }, spec };
  const variables = await resolveEnvironment(pod, container, sourceReader(api, operatorNamespace));
  return { HOSTNAME: name, ...Object.fromEntries(variables) };
}
