import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Deployment, Pod } from '../src/api/kubernetes.ts';
import { operatorNamespace } from './chart.ts';
import type { ControlPlane } from './control-plane.ts';
import { writeKubeconfig } from './kubeconfig.ts';
import { readMetrics } from './metrics.ts';
import { resolveEnvironment } from './nodes/environment.ts';
import { sourceReader } from './nodes/sources.ts';
import { freePort, loopback } from './ports.ts';
import { type ProcessGroup, readLog } from './process-group.ts';
import { repositoryRoot, type Workspace } from './workspace.ts';

export interface StartOptions {
  /** Laid over the Deployment's, for this run only. */
  env?: Record<string, string>;
  /** Resolve when it is ready, without waiting for it to lead. */
  standby?: boolean;
  /** In place of `dist/main.js`. */
  script?: string;
}

/** One replica. Like a pod, it keeps its name and address across restarts. */
export interface Operator {
  readonly name: string;
  /** Where `/metrics`, `/healthz` and `/readyz` are. */
  readonly url: string;
  /** Undefined while it is not running. */
  readonly pid: number | undefined;
  start: (options?: StartOptions) => Promise<void>;
  leads: () => Promise<boolean>;
  /** SIGTERM, and SIGKILL after 30 s. Resolves to the exit code. */
  stop: () => Promise<number | undefined>;
  kill: () => Promise<void>;
  signal: (signal: NodeJS.Signals) => void;
  /** The output of all runs. */
  logs: () => string;
}

export async function buildOperator(workspace: Workspace, env: Record<string, string>): Promise<void> {
  const log = workspace.logFile('build');
  const command = { file: 'npm', args: ['run', 'build'], cwd: repositoryRoot, env: { ...process.env, ...env } };
  const build = await workspace.start({ ...command, log });
  if ((await build.exited) !== 0) throw new Error(`the operator does not build:\n${readLog(log)}`);
}

/** Runs the built operator as the installed Deployment would: with its variables and its ServiceAccount, and nothing of ours. */
export async function prepareOperator(
  workspace: Workspace,
  controlPlane: ControlPlane,
  name: string,
  overrides: Record<string, string> = {},
): Promise<Operator> {
  const kubeconfig = join(workspace.folder(name), 'kubeconfig');
  const port = await freePort();
  const url = `http://${loopback}:${port}`;
  const local = { KUBECONFIG: kubeconfig, OCG_HTTP_HOST: loopback, OCG_HTTP_PORT: String(port) };
  const log = workspace.logFile(name);
  let current: ProcessGroup | undefined;
  const isReady = async () => (await fetch(`${url}/readyz`, { signal: AbortSignal.timeout(5000) })).ok;

  const operator: Operator = {
    name,
    url,
    get pid() {
      return current?.running ? current.pid : undefined;
    },
    async start({ env: extra, standby, script = 'dist/main.js' } = {}) {
      if (current?.running) throw new Error('the operator is running: stop it first');
      const { token, variables } = await newPod(controlPlane, name);
      await writeKubeconfig(kubeconfig, { ...controlPlane.credentials, token }, operatorNamespace);
      // The flag and the first variable are those of the image.
      const args = ['--max-semi-space-size=16', script];
      const env = { MALLOC_ARENA_MAX: '1', ...variables, ...local, ...overrides, ...extra };
      current = await workspace.start({ file: process.execPath, args, cwd: repositoryRoot, env, log });
      await current.ready('the operator was ready', standby ? isReady : operator.leads);
    },
    leads: async () => operator.pid !== undefined && (await readMetrics(operator))(/^ocg_leader/) === 1,
    stop: async () => current?.stop(30_000),
    async kill() {
      await current?.kill();
    },
    signal: (signal) => current?.signal(signal),
    logs: () => readLog(log),
  };
  return operator;
}

async function newPod({ api }: ControlPlane, name: string) {
  const home = `namespaces/${operatorNamespace}`;
  const deployment = await api.get<Deployment>(`/apis/apps/v1/${home}/deployments/ordered-consumer-operator`);
  const { metadata, spec } = deployment?.spec?.template ?? {};
  const container = spec?.containers[0];
  if (!container) throw new Error('the chart is not installed');

  const pod: Pod = { metadata: { ...metadata, name, namespace: operatorNamespace, uid: randomUUID() }, spec };
  const variables = await resolveEnvironment(pod, container, sourceReader(api, operatorNamespace));
  const path = `/api/v1/${home}/serviceaccounts/${spec.serviceAccountName ?? 'default'}/token`;
  const request = { spec: { expirationSeconds: 365 * 24 * 3600 } };
  const { status } = await api.create<{ status: { token: string } }>(path, request);
  return { token: status.token, variables: Object.fromEntries(variables) };
}
