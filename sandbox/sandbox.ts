import { symlink } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import type { Api } from './api.ts';
import { type ControlPlane, startControlPlane } from './control-plane.ts';
import { type Kafka, type KafkaOptions, prepareKafka } from './kafka.ts';
import { fetchPrograms, type Programs } from './programs/programs.ts';
import { runTool, type ToolOptions, type ToolResult } from './tool.ts';
import { Workspace } from './workspace.ts';

export interface SandboxOptions {
  brokers?: number;
  /** With none, pods stay pending. */
  nodes?: number;
  /** False leaves out the chart and the operator. */
  operator?: boolean;
  brokerConfig?: KafkaOptions['config'];
}

export interface Sandbox {
  /** A temporary folder, removed at `stop()`. The logs of the control plane and the operator are in `logs/`. */
  dir: string;
  /** The path of the administrator's kubeconfig. */
  kubeconfig: string;
  env: Record<'KUBECONFIG' | 'PATH' | 'KAFKA_BOOTSTRAP' | 'KAFKA_CLASSPATH', string>;
  programs: Programs;
  api: Api;
  kubectl: (args: string[], options?: ToolOptions) => ToolResult;
  helm: (args: string[], options?: ToolOptions) => ToolResult;
  controlPlane: ControlPlane;
  kafka: Kafka;
  stop: () => Promise<void>;
}

/** Starts a real control plane and a real Kafka on 127.0.0.1. None of it outlives `stop()` or this process. */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const { brokers = 3, brokerConfig } = options;
  const programs = await fetchPrograms();
  const kafka = await prepareKafka({ brokers, config: brokerConfig });
  const workspace = new Workspace();
  const stop = async () => void (await Promise.all([workspace.close(), kafka.stop()]));
  const [controlPlane] = await Promise.all([startControlPlane(workspace, programs), kafka.start()]);
  await controlPlane.startControllers();
  const bin = workspace.folder('bin');
  await symlink(programs.kubectl, join(bin, 'kubectl'));
  await symlink(programs.helm, join(bin, 'helm'));
  const env = {
    KUBECONFIG: controlPlane.kubeconfig,
    PATH: [bin, dirname(process.execPath), process.env.PATH].join(delimiter),
    KAFKA_BOOTSTRAP: kafka.bootstrap,
    KAFKA_CLASSPATH: kafka.classpath,
  };
  return {
    dir: workspace.dir,
    kubeconfig: controlPlane.kubeconfig,
    env,
    programs,
    api: controlPlane.api,
    controlPlane,
    kafka,
    stop,
    kubectl: (args, options) => runTool(programs.kubectl, args, options, env),
    helm: (args, options) => runTool(programs.helm, args, options, env),
  };
}
