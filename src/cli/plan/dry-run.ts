/**
 * Asks the broker and the API server, by dry runs, whether they would accept the changes that the operator would make.
 */
import type { Workload } from '../../api/kubernetes.ts';
import type { Resource } from '../../api/resource.ts';
import type { Action } from '../../model/action.ts';
import { BrokerError } from '../../model/broker-error.ts';
import { createTopic } from '../../model/create-topic.ts';
import { findingOfBrokerProblem, stalled, type Finding } from '../../model/finding.ts';
import type { CommandContext } from '../command.ts';
import { KubectlError, type Kubectl } from '../kubectl.ts';
import { DRY_RUN, rejectionMessage } from './proposal.ts';

/** Returns a finding if the broker would reject the action. A temporary failure is thrown. */
export async function dryRunAction(
  { admins }: CommandContext,
  resource: Resource,
  action: Action,
): Promise<Finding | undefined> {
  const admin = await admins.forResource(resource);
  try {
    if (action.do === 'CreateTopic') await createTopic((topic) => admin.tryCreateTopic(topic), action);
    // Only a broker with the `Log` model, which is Kafka, can validate a config change without making it.
    if (action.do === 'Configure' && admin.model === 'Log') await admin.tryConfigure(action.topic, action.changes);
    return undefined;
  } catch (error) {
    const finding = error instanceof BrokerError ? findingOfBrokerProblem(error) : undefined;
    if (finding?.kind === 'Stalled') return finding;
    throw error;
  }
}

/**
 * Returns a finding if the API server would reject the workload or its pods, and `forbidden` if the user may not create
 * workloads. The dry run uses a generated name, and leaves out the owner reference because the owner may not exist yet.
 */
export async function dryRunWorkload(kubectl: Kubectl, workload: Workload): Promise<Finding | 'forbidden' | undefined> {
  const { name, labels, annotations } = workload.metadata;
  const copy = { ...workload, metadata: { generateName: 'plan-', labels, annotations } };
  try {
    await kubectl.run(['create', ...DRY_RUN], JSON.stringify(copy));
  } catch (error) {
    if (String(error).includes('cannot create resource')) return 'forbidden';
    return stalled('WorkloadRefused', rejectionMessage(error).replace(/"plan-\w+"/, `"${name}"`));
  }
  return checkPodSecurity(kubectl, workload);
}

/**
 * Pod Security admission rejects pods but not their workload, so one pod is dry-run too. Other rejections of that pod,
 * such as by a quota, are ignored, because they say little about the time when the real pods are created.
 */
async function checkPodSecurity(kubectl: Kubectl, workload: Workload): Promise<Finding | undefined> {
  const { metadata, spec } = workload.spec?.template ?? {};
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { ...metadata, generateName: 'plan-' }, spec };
  try {
    await kubectl.run(['create', ...DRY_RUN], JSON.stringify(pod));
    return undefined;
  } catch (error) {
    const message = error instanceof KubectlError ? error.message : '';
    const violation = /violates PodSecurity.*/.exec(message)?.[0];
    if (violation === undefined) return undefined;
    return stalled('PodsRefused', `the template of ${workload.metadata.name} ${violation}`);
  }
}
