import { join } from 'node:path';
import { javaProgram, kafkaClasspath } from './java.ts';
import { kubernetesPrograms } from './kubernetes.ts';
import { prometheusPrograms } from './prometheus.ts';
import { pythonProgram, type PythonClient } from './python.ts';

/** Absolute paths of what the sandbox runs. */
export interface Programs extends KafkaPrograms {
  etcd: string;
  apiServer: string;
  controllerManager: string;
  scheduler: string;
  kubectl: string;
  helm: string;
  /** A Python with confluent-kafka, or another client, fetched on first use. */
  python: (client?: PythonClient) => Promise<string>;
  /** The folder with prometheus and promtool, fetched on first use. */
  prometheus: () => Promise<string>;
}

export interface KafkaPrograms {
  java: string;
  kafkaClasspath: string;
}

/** Beside the usual one: the first release that is supported, the last of 3.x, and the newest. */
export const OTHER_KAFKAS = { oldest: '3.0.2', last3: '3.9.2', newest: '4.4.0' };

export async function fetchKafkaPrograms(version?: string): Promise<KafkaPrograms> {
  const java = await javaProgram();
  return { java, kafkaClasspath: await kafkaClasspath(java, version) };
}

export async function fetchPrograms(): Promise<Programs> {
  const [bin, kafka] = await Promise.all([kubernetesPrograms(), fetchKafkaPrograms()]);
  return {
    ...kafka,
    etcd: join(bin, 'etcd'),
    apiServer: join(bin, 'kube-apiserver'),
    controllerManager: join(bin, 'kube-controller-manager'),
    scheduler: join(bin, 'kube-scheduler'),
    kubectl: join(bin, 'kubectl'),
    helm: join(bin, 'helm'),
    python: pythonProgram,
    prometheus: prometheusPrograms,
  };
}
