import { eventually } from '../../sandbox/wait.ts';
import { globalType, perKeyType, podOf } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

const BINDING = '/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/ordered-consumer-operator';

async function startOne(scene) {
  await scene.apply({
    topics: [{ name: scene.topic, partitions: 1 }],
    eventTypes: [globalType(scene.topic), perKeyType(scene.topic)],
  });
  await scene.ready();
  return { pod: await scene.only('pods', 'login'), set: (await scene.only('statefulsets')).metadata.name };
}

const tryPod = (scene, pod) => sandbox.api.create(`${scene.path('pods')}?dryRun=All`, pod);
const copyOf = ({ spec }) => ({ metadata: { generateName: 'copy-' }, spec });

sceneTest('a scale gets no second consumer, even while the operator is away', async (scene) => {
  const { set } = await startOne(scene);
  await sandbox.operator.stop();
  try {
    await scene.kubectl(['scale', `statefulset/${set}`, '--replicas=2']);
    await eventually(async () =>
      expect((await scene.kubectl(['events', '--for', `statefulset/${set}`])).stdout).toContain('exactly one pod'),
    );
  } finally {
    await sandbox.operator.start();
  }
  expect(await scene.event('ScaleUndone')).toMatch(/to 2; it is back at 1/);
  expect(scene.runs().filter(({ pod }) => pod.startsWith(set))).toHaveLength(1);
});

sceneTest('a copy of a Global pod is refused, even without labels, and no other pod is', async (scene) => {
  const { pod } = await startOne(scene);
  await expect(tryPod(scene, copyOf(pod))).rejects.toThrow(`exactly one pod, ${pod.metadata.name}`);

  const volumes = [{ name: 'ocg-config', emptyDir: {} }];
  const env = (variable) => podOf({ env: [{ name: 'OCG_GROUP_INSTANCE_ID', ...variable }] }).spec;
  const others = [
    copyOf(await scene.only('pods', 'view')),
    { ...podOf(), metadata: { name: 'same-labels', labels: pod.metadata.labels } },
    copyOf({ spec: { ...podOf().spec, volumes } }),
    copyOf({ spec: { ...env({ value: 'their.own' }), volumes } }),
    copyOf({ spec: { ...env({ valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } }), volumes } }),
  ];
  for (const other of others) expect(await tryPod(scene, other)).toMatchObject({ kind: 'Pod' });
});

sceneTest('without the policy, a scale is undone and a copy is reported', async (scene) => {
  const { pod, set } = await startOne(scene);
  const { metadata, ...binding } = await sandbox.api.get(BINDING);
  await sandbox.api.delete(BINDING);
  try {
    await eventually(() => tryPod(scene, copyOf(pod)));
    await scene.kubectl(['scale', `statefulset/${set}`, '--replicas=2']);
    expect(await scene.event('ScaleUndone')).toMatch(/to 2; it is back at 1/);
    await scene.only('pods', 'login');

    const { labels, annotations } = pod.metadata;
    await sandbox.api.create(scene.path('pods'), { metadata: { name: 'copy', labels, annotations }, spec: pod.spec });
    await scene.condition('Ordered', { status: 'False', reason: 'SecondPod', message: /delete any copy/ });
  } finally {
    // Without its labels and annotations, Helm would refuse to upgrade the release in a later test.
    const { name, labels, annotations } = metadata;
    await sandbox.api.apply(BINDING, { ...binding, metadata: { name, labels, annotations } });
    await eventually(() => expect(tryPod(scene, copyOf(pod))).rejects.toThrow());
  }
});
