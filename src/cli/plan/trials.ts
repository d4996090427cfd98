/** Asks the broker and the API server whether they would take what the operator would send. */
import type { Workload } from '../../api/kubernetes.ts';
import type { Resource } from '../../api/resource.ts';
import type { Action } from '../../model/action.ts';
import { BrokerError } from '../../model/broker-error.ts';
import { createTopic } from '../../model/create-topic.ts';
import { findingOfBrokerProblem, stalled, type Finding } from '../../model/finding.ts';
import { KubectlFailure, type Kubectl } from '../kubectl.ts';
import type { Session } from '../session.ts';
import { refusalIn } from './proposal.ts';

export async function tryAction(
  { brokers }: Session,
  resource: Resource,
  action: Action,
): Promise<Finding | undefined> {
  const broker = await brokers.of(resource);
  try {
    if (action.do === 'CreateTopic') await createTopic((topic) => broker.tryCreateTopic(topic), action);
    // Only a `Log` broker has a dry run for config.
    if (action.do === 'Configure' && broker.model === 'Log') await broker.tryConfigure(action.topic, action.changes);
    return undefined;
  } catch (error) {
    if (error instanceof BrokerError && findingOfBrokerProblem(error).kind === 'Stalled')
      return findingOfBrokerProblem(error);
    throw error;
  }
}

/** Under a name of its own, and without its owner, which may not exist yet. */
export async function tryWorkload(kubectl: Kubectl, workload: Workload): Promise<Finding | 'not allowed' | undefined> {
  const { name, labels, annotations } = workload.metadata;
  const trial = { ...workload, metadata: { generateName: 'plan-', labels, annotations } };
  try {
    await kubectl.run(['create', '--dry-run=server', '--filename=-'], JSON.stringify(trial));
  } catch (error) {
    if (String(error).includes('cannot create resource')) return 'not allowed';
    return stalled('WorkloadRefused', refusalIn(error).replace(/"plan-\w+"/, `"${name}"`));
  }

  const { metadata, spec } = workload.spec?.template ?? {};
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { ...metadata, generateName: 'plan-' }, spec };
  // Pod Security refuses only the pods. Other refusals of a pod, such as by a quota, say little about a later time.
  return kubectl.run(['create', '--dry-run=server', '--filename=-'], JSON.stringify(pod)).then(
    () => undefined,
    (error: unknown) => {
      const [violation] = /violates PodSecurity.*/.exec(error instanceof KubectlFailure ? error.message : '') ?? [];
      return violation === undefined ? undefined : stalled('PodsRefused', `the template of ${name} ${violation}`);
    },
  );
}
