import { usurpations } from '../../chaos/check-leaders.ts';
import { depose, dropStandby, restartEnded } from '../../chaos/leaders.ts';
import { operatorNamespace } from '../../sandbox/chart.ts';
import { eventually, waitFor } from '../../sandbox/wait.ts';
import { perKeyType } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

const LEASE = `/apis/coordination.k8s.io/v1/namespaces/${operatorNamespace}/leases/ordered-consumer-operator`;
const [first, second] = sandbox.replicas;

const spec = ({ topic }, minReplicas) => ({
  topics: [{ name: topic, partitions: 9 }],
  eventTypes: [perKeyType(topic, { scaling: { minReplicas, maxReplicas: minReplicas } })],
});

/** Gives the operator something to write, again and again, until `work` is done. Resolves to what it wrote meanwhile. */
async function whileBusy(scene, work) {
  const earlier = sandbox.controlPlane.operatorWrites().length;
  let done = false;
  let size = 0;
  const nudging = waitFor('the work', () => scene.apply(spec(scene, (size++ % 2) + 1)).then(() => done), {
    timeoutMs: 120_000,
  });
  await work().finally(() => (done = true));
  await nudging;
  return sandbox.controlPlane.operatorWrites().slice(earlier);
}

afterEach(() => dropStandby(sandbox));

sceneTest('a standby writes nothing, and a clean stop hands it the Lease', async (scene) => {
  const began = Date.now();
  await restartEnded(sandbox.replicas);
  await whileBusy(scene, () => depose(sandbox, 'stop'));
  expect((await sandbox.api.get(LEASE)).spec.holderIdentity).toBe(second.name);
  await scene.apply(spec(scene, 3));
  await scene.eventType('view', { replicas: 3 });
  expect(usurpations(sandbox.controlPlane.operatorWrites(), began)).toEqual([]);
});

sceneTest('a leader that can write all but its Lease falls silent before the next one starts', async (scene) => {
  await restartEnded(sandbox.replicas);
  const policy = {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingAdmissionPolicy',
    metadata: { name: 'no-renewal' },
    spec: {
      matchConstraints: {
        resourceRules: [
          { apiGroups: ['coordination.k8s.io'], apiVersions: ['v1'], operations: ['UPDATE'], resources: ['leases'] },
        ],
      },
      validations: [{ expression: `object.spec.holderIdentity != '${first.name}'` }],
    },
  };
  const binding = {
    ...policy,
    kind: `${policy.kind}Binding`,
    spec: { policyName: 'no-renewal', validationActions: ['Deny'] },
  };
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [policy, binding] });
  await sandbox.kubectl(['apply', '-f', '-'], { input });
  try {
    const writes = await whileBusy(scene, async () => {
      await waitFor('the standby to lead', second.leads, { timeoutMs: 60_000 });
      await waitFor('the old leader to exit', () => first.pid === undefined);
    });
    const takeOver = writes.find(({ writer }) => writer !== writes[0].writer);
    const last = writes.findLast(({ writer, resource }) => writer === writes[0].writer && resource !== 'leases');
    // It stops a third of the Lease early, so that its last writes can land.
    expect(takeOver.at - last.at).toBeGreaterThan(3000);
    expect(first.logs()).toContain('lost the Lease');
  } finally {
    await sandbox.kubectl(['delete', '-f', '-'], { input });
  }
});

sceneTest('the check of the audit log catches two leaders', async (scene) => {
  const role = ['--verb=*', '--resource=leases'];
  await scene.kubectl(['create', 'role', 'lease', ...role]);
  await scene.kubectl([
    'create',
    'rolebinding',
    'lease',
    '--role=lease',
    `--group=system:serviceaccounts:${operatorNamespace}`,
  ]);
  const began = Date.now();
  await second.start({ env: { OCG_LEASE_NAMESPACE: scene.namespace } });
  await whileBusy(scene, () =>
    eventually(() => expect(usurpations(sandbox.controlPlane.operatorWrites(), began)).not.toEqual([])),
  );
  await second.stop();
  // Until its next renewal, the log shows the other as the leader.
  await first.stop();
});
