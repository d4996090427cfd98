import { symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { Api } from './api.ts';
import { installChart } from './chart.ts';
import { type ControlPlane, startControlPlane } from './control-plane.ts';
import { type Kafka, type KafkaOptions, prepareKafka } from './kafka.ts';
import { Nodes } from './nodes/nodes.ts';
import { Runtime } from './nodes/runtime.ts';
import { buildOperator, type Operator, prepareOperator } from './operator.ts';
import { loopback } from './ports.ts';
import { fetchPrograms, type Programs } from './programs/programs.ts';
import { startPulsar, type Pulsar } from './pulsar.ts';
import { runTool, type Tool } from './tool.ts';
import { repositoryRoot, Workspace } from './workspace.ts';

export interface SandboxOptions {
  /** Default: 3. */
  brokers?: number;
  /** Default: 3. With none, pods stay pending. */
  nodes?: number;
  /** False leaves out the chart and the operator. */
  operator?: boolean;
  /** Laid over the chart's variables, at every start of the operator. */
  operatorEnv?: Record<string, string>;
  /** Also starts Pulsar, and gives pods a `python` with its client. */
  pulsar?: boolean;
  brokerHeap?: KafkaOptions['heap'];
}

export interface Sandbox {
  /** A temporary folder, removed at `stop()`. The logs of the control plane, the operator and pods are in `logs/`. */
  dir: string;
  /** The path of the administrator's kubeconfig. */
  kubeconfig: string;
  env: Record<'KUBECONFIG' | 'PATH' | 'KAFKA_BOOTSTRAP' | 'KAFKA_CLASSPATH', string> &
    Partial<Record<'PULSAR_URL' | 'PULSAR_ADMIN_URL', string>>;
  programs: Programs;
  api: Api;
  kubectl: Tool;
  helm: Tool;
  controlPlane: ControlPlane;
  kafka: Kafka;
  pulsar: Pulsar | undefined;
  nodes: Nodes;
  /** Undefined with `operator: false`. */
  operator: Operator | undefined;
  /** That one, and a second that runs only once it is started. */
  replicas: Operator[];
  stop: () => Promise<void>;
}

/** Starts a real control plane and a real Kafka on 127.0.0.1. None of it outlives `stop()` or this process. */
export function startSandbox(options?: SandboxOptions & { operator?: true }): Promise<Sandbox & { operator: Operator }>;
export function startSandbox(options: SandboxOptions): Promise<Sandbox>;
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const programs = await fetchPrograms();
  const kafka = await prepareKafka({
    brokers: options.brokers ?? 3,
    heap: options.brokerHeap,
  });
  const workspace = new Workspace();
  workspace.onClose(kafka.stop);
  try {
    const [cluster] = await Promise.all([startCluster(workspace, programs, kafka, options), kafka.start()]);
    const pulsar = options.pulsar ? await startPulsar() : undefined;
    if (pulsar) workspace.onClose(pulsar.stop);
    const env = { ...cluster.env, ...(pulsar && { PULSAR_URL: pulsar.serviceUrl, PULSAR_ADMIN_URL: pulsar.adminUrl }) };
    return { ...cluster, env, pulsar, dir: workspace.dir, programs, kafka, stop: () => workspace.close() };
  } catch (error) {
    await workspace.close();
    throw error;
  }
}

async function startCluster(workspace: Workspace, programs: Programs, kafka: Kafka, options: SandboxOptions) {
  const { nodes: nodeCount = 3, operator: withOperator = true } = options;
  const PATH = searchPath(workspace, programs, options.pulsar ? [dirname(await programs.python('pulsar'))] : []);
  const [controlPlane] = await Promise.all([
    startControlPlane(workspace, programs),
    withOperator && buildOperator(workspace, { PATH }),
  ]);
  const { api, kubeconfig, credentials } = controlPlane;
  const env = { KUBECONFIG: kubeconfig, PATH, KAFKA_BOOTSTRAP: kafka.bootstrap, KAFKA_CLASSPATH: kafka.classpath };
  const toolEnv = { ...env, KUBECACHEDIR: workspace.folder('kubectl-cache') };
  const kubectl: Tool = (args, toolOptions) => runTool(programs.kubectl, args, toolOptions, toolEnv);
  const helm: Tool = (args, toolOptions) => runTool(programs.helm, args, toolOptions, toolEnv);

  // The CRD comes before the controllers, so that the garbage collector knows it from the start.
  if (withOperator) await installChart(helm);
  const dispatcherEnv = { OCG_HTTP_HOST: loopback, OCG_SHARED_MEMORY_DIR: workspace.folder('shared-memory') };
  const runtime = new Runtime(workspace, { PATH, CLASSPATH: kafka.classpath, ...dispatcherEnv });
  const nodes = new Nodes(nodeCount, credentials, runtime);
  workspace.onClose(() => nodes.close());
  const names = withOperator ? ['operator', 'operator-2'] : [];
  const replicas = await Promise.all(
    names.map((name) => prepareOperator(workspace, controlPlane, name, options.operatorEnv)),
  );
  const [operator] = replicas;
  await Promise.all([controlPlane.startControllers(), nodes.start(), operator?.start()]);
  return { kubeconfig, env, api, kubectl, helm, controlPlane, nodes, operator, replicas };
}

/** The user's PATH, with our kubectl, its plugin, helm, java and node in front. */
function searchPath(workspace: Workspace, { kubectl, helm, java }: Programs, more: string[]): string {
  const bin = workspace.folder('bin');
  const plugin = join(repositoryRoot, 'src', 'cli', 'main.ts');
  for (const [name, path] of Object.entries({ kubectl, 'kubectl-ocg': plugin, helm, java, node: process.execPath })) {
    symlinkSync(path, join(bin, name));
  }
  return [bin, ...more, process.env.PATH].join(delimiter);
}
