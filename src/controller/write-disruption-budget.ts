/** Creates or deletes a workload's PodDisruptionBudget. */
import type { DisruptionBudget } from '../api/kubernetes.ts';
import { EVENT_TYPE_LABEL, GROUP_LABEL } from '../api/names.ts';
import type { KubeClient } from '../kube/client.ts';
import { disruptionBudgets } from '../kube/kinds.ts';
import { stalled, type Finding } from '../model/finding.ts';

/** Resolves to a finding if someone else's budget has the name. That one is neither changed nor deleted. */
export async function writeDisruptionBudget(
  kube: KubeClient,
  budget: DisruptionBudget,
  isWanted: boolean,
): Promise<Finding | undefined> {
  const { metadata } = budget;
  const present = await kube.get(disruptionBudgets, metadata);
  const isOurs = [GROUP_LABEL, EVENT_TYPE_LABEL].every(
    (label) => present?.metadata.labels?.[label] === metadata.labels?.[label],
  );
  if (present && !isOurs) {
    const message = `PodDisruptionBudget ${metadata.name} exists and does not belong to this resource: delete it`;
    return isWanted ? stalled('NameTaken', message) : undefined;
  }
  if (isWanted) await kube.apply(disruptionBudgets, budget);
  else if (present) await kube.delete(disruptionBudgets, metadata, { uid: present.metadata.uid });
  return undefined;
}
