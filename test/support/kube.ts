import { KubeConfig } from '@kubernetes/client-node';
import { KubeClient } from '../../src/kube/client.ts';
import { OperatorMetrics } from '../../src/telemetry/metrics.ts';

/** The operator's own client, as the sandbox's administrator. `server` may be a proxy in front of the API server. */
export function adminClient(server = sandbox.controlPlane.credentials.server) {
  const config = new KubeConfig();
  config.loadFromFile(sandbox.kubeconfig);
  config.clusters = config.clusters.map((cluster) => ({ ...cluster, server }));
  return new KubeClient(config, new OperatorMetrics());
}
