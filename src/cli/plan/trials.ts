/** Asks the broker and the API server whether they would take what the operator would send. */
import type { Workload } from '../../api/kubernetes.ts';
import type { Resource } from '../../api/resource.ts';
import { BrokerError } from '../../brokers/broker.ts';
import { createTopic } from '../../controller/write-broker.ts';
import type { Action } from '../../plan/action.ts';
import { fromBroker, stalled, type Finding } from '../../plan/finding.ts';
import { unless } from '../kubectl.ts';
import type { Session } from '../session.ts';
import { refusalIn } from './files.ts';

export async function tryAction(
  { brokers }: Session,
  resource: Resource,
  action: Action,
): Promise<Finding | undefined> {
  const broker = await brokers.of(resource);
  try {
    if (action.do === 'CreateTopic') await createTopic((topic) => broker.tryCreateTopic(topic), action);
    if (action.do === 'Configure') await broker.tryConfigure(action.topic, action.changes);
    return undefined;
  } catch (error) {
    if (error instanceof BrokerError && fromBroker(error).kind === 'Stalled') return fromBroker(error);
    throw error;
  }
}

/** Under a name of its own, and without its owner, which may not exist yet. A user who may not create one goes without. */
export async function tryWorkload(
  { kubectl }: Session,
  workload: Workload,
  homeless: boolean,
): Promise<Finding | undefined> {
  const trial = { ...workload, metadata: { generateName: 'plan-' } };
  try {
    await (homeless ? kubectl : kubectl.in(workload.metadata.namespace ?? ''))
      .run(['create', '--dry-run=server', '--filename=-'], JSON.stringify(trial))
      .catch(unless('Forbidden'));
    return undefined;
  } catch (error) {
    return stalled('WorkloadRefused', refusalIn(error).replace(/"plan-\w+"/, `"${workload.metadata.name}"`));
  }
}
