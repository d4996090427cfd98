import type { Node } from '../../src/api/kubernetes.ts';
import type { Api } from '../api.ts';
import { loopback } from '../ports.ts';
import { timestamp } from './status.ts';

const capacity = { cpu: '1000', memory: '4Ti', 'ephemeral-storage': '4Ti', pods: '1000' };

export async function register(api: Api, name: string): Promise<void> {
  const labels = { 'kubernetes.io/hostname': name, 'kubernetes.io/os': 'linux' };
  await api.apply(`/api/v1/nodes/${name}`, { apiVersion: 'v1', kind: 'Node', metadata: { name, labels } }, 'kubelet');
}

/** Renews the node's Lease, and says that it is ready if the API does not. A deleted Node stays deleted. */
export async function heartbeat(api: Api, name: string): Promise<void> {
  const node = await api.get<Node>(`/api/v1/nodes/${name}`);
  if (!node) return;
  // Lease times need exactly six decimals.
  const renewTime = new Date().toISOString().replace('Z', '000Z');
  const spec = { holderIdentity: name, leaseDurationSeconds: 10, renewTime };
  const lease = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', metadata: { name }, spec };
  await api.apply(`/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/${name}`, lease, 'kubelet');
  if (isReady(node)) return;
  const times = { lastHeartbeatTime: timestamp(), lastTransitionTime: timestamp() };
  const conditions = [{ type: 'Ready', status: 'True', reason: 'KubeletReady', ...times }];
  const addresses = [{ type: 'InternalIP', address: loopback }];
  await api.patch(`/api/v1/nodes/${name}/status`, {
    status: { capacity, allocatable: capacity, addresses, conditions },
  });
}

/** Whether the control plane has seen that the node is well, and lifted its own taints. */
export async function isAccepted(api: Api, name: string): Promise<boolean> {
  const node = await api.get<Node>(`/api/v1/nodes/${name}`);
  const tainted = node?.spec?.taints?.some(({ key }) => /^node\.kubernetes\.io\/(not-ready|unreachable)$/.test(key));
  return node !== undefined && isReady(node) && !tainted;
}

function isReady(node: Node): boolean {
  return node.status?.conditions?.find(({ type }) => type === 'Ready')?.status === 'True';
}
