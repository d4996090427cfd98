import { KubeConfig } from '@kubernetes/client-node/dist/config.js';

export type { KubeConfig };

/** What client-node makes up when it finds no configuration. */
const GUESS = 'http://localhost:8080';

/** Tries KUBECONFIG, then ~/.kube/config, then the pod's service account. It never guesses an address. */
export function loadKubeconfig(): KubeConfig {
  const config = new KubeConfig();
  try {
    config.loadFromDefault();
  } catch (error) {
    // The further lines of a YAML error quote the file, which may hold a token.
    throw new Error(`cannot read the kubeconfig: ${String(error).split('\n')[0] ?? ''}`, { cause: error });
  }
  if (config.currentContext === 'loaded-context' && config.getCurrentCluster()?.server === GUESS) {
    throw new Error('no Kubernetes cluster is configured: set KUBECONFIG, create ~/.kube/config, or run in a pod');
  }
  return config;
}

/** In a pod, the pod's own. */
export const contextNamespace = (config: KubeConfig) =>
  config.getContextObject(config.currentContext)?.namespace ?? 'default';
