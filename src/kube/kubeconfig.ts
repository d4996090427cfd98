/** Finds the address of the Kubernetes API server and the credentials for it. */
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';

export type { KubeConfig };

/** The address that client-node falls back to when it finds no configuration. */
const FALLBACK_SERVER = 'http://localhost:8080';

/** Tries KUBECONFIG, then ~/.kube/config, then the pod's service account. Throws if there is none of them. */
export function loadKubeconfig(): KubeConfig {
  const config = new KubeConfig();
  try {
    config.loadFromDefault();
  } catch (error) {
    // Only the first line is kept, because the rest of a YAML error quotes the file, which may contain a token.
    throw new Error(`cannot read the kubeconfig: ${String(error).split('\n')[0] ?? ''}`, { cause: error });
  }
  if (config.currentContext === 'loaded-context' && config.getCurrentCluster()?.server === FALLBACK_SERVER) {
    throw new Error('no Kubernetes cluster is configured: set KUBECONFIG, create ~/.kube/config, or run in a pod');
  }
  return config;
}

/** Returns the namespace of the current context. Inside a pod, that is the pod's own namespace. */
export const contextNamespace = (config: KubeConfig) =>
  config.getContextObject(config.currentContext)?.namespace ?? 'default';
