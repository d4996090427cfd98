import { eventually, waitFor } from '../../sandbox/wait.ts';

const { api, nodes } = sandbox;
const namespace = 'sandbox-nodes';
const core = `/api/v1/namespaces/${namespace}`;

const shell = (script, rest = {}) => ({ name: 'main', image: 'any', command: ['sh', '-c', script], ...rest });
const stubborn = shell('trap "echo term" TERM; echo up; while :; do sleep 0.1; done');
const createPod = (name, container, spec = {}) =>
  api.create(`${core}/pods`, { metadata: { name }, spec: { containers: [container], ...spec } });
const getPod = (name) => api.get(`${core}/pods/${name}`);
const firstContainer = async (name) => (await getPod(name)).status.containerStatuses[0];
const isReady = async (name) =>
  (await getPod(name)).status.conditions.some((c) => c.type === 'Ready' && c.status === 'True');
const untilReady = (name) => waitFor(`${name} to be ready`, () => isReady(name));
const untilGone = (name) => waitFor(`${name} to be gone`, async () => !(await getPod(name)));
const untilLogged = (name, text) => waitFor(`${name} to log ${text}`, () => nodes.logs(namespace, name).includes(text));
const runsOf = (name) => nodes.lifetimes().filter((run) => run.namespace === namespace && run.pod === name);

beforeAll(async () => {
  await api.create('/api/v1/namespaces', { metadata: { name: namespace } });
  await waitFor('the service account', () => api.get(`${core}/serviceaccounts/default`));
});

afterAll(() => api.delete(`${core}/pods`, { gracePeriodSeconds: 0 }));

test.concurrent('a pod waits for its ConfigMap, then sees its variables and files', async () => {
  const container = shell('echo "$HOSTNAME $(GREETING)"; cat `cat $DIR/pointer`; node -v; exec sleep 600', {
    env: [
      { name: 'WHO', valueFrom: { secretKeyRef: { name: 'files', key: 'who' } } },
      { name: 'GREETING', value: 'hello $(WHO)' },
      { name: 'DIR', value: '/etc/app' },
    ],
    volumeMounts: [{ name: 'files', mountPath: '/etc/app' }],
  });
  const sources = [{ configMap: { name: 'files' } }, { secret: { name: 'files' } }];
  await api.create(`${core}/secrets`, { metadata: { name: 'files' }, stringData: { who: 'world' } });
  await createPod('configured', container, { volumes: [{ name: 'files', projected: { sources } }] });
  await eventually(async () => {
    expect((await firstContainer('configured')).state.waiting.message).toBe('configmap "files" not found');
  });

  await api.create(`${core}/configmaps`, { metadata: { name: 'files' }, data: { pointer: '/etc/app/who' } });
  await untilLogged('configured', `configured hello world\nworld${process.version}`);
  await untilReady('configured');
});

test.concurrent('a pod that ignores SIGTERM stays in the API until SIGKILL has ended its process', async () => {
  await createPod('stubborn', stubborn, { terminationGracePeriodSeconds: 3 });
  await untilLogged('stubborn', 'up');
  const asked = Date.now();
  await api.delete(`${core}/pods/stubborn`);
  await untilGone('stubborn');

  const [run] = runsOf('stubborn');
  expect(() => process.kill(run.pid, 0)).toThrow('ESRCH');
  expect(run.end - asked).toBeGreaterThanOrEqual(2990);
  expect(nodes.logs(namespace, 'stubborn')).toBe('up\nterm\n');
});

test.concurrent('a container that exits is restarted, and its crashes are counted', async () => {
  await createPod('crashing', shell('exit 3'));
  await eventually(async () => {
    const container = await firstContainer('crashing');
    expect(container.restartCount).toBeGreaterThanOrEqual(2);
    expect(container).toMatchObject({
      ready: false,
      state: { waiting: { reason: 'CrashLoopBackOff' } },
      lastState: { terminated: { exitCode: 3 } },
    });
  });
  await api.delete(`${core}/pods/crashing`);
  await untilGone('crashing');
});

test.concurrent('a pod that is never restarted ends with the result of its command', async () => {
  await createPod('once', shell('true'), { restartPolicy: 'Never' });
  await eventually(async () => expect((await getPod('once')).status.phase).toBe('Succeeded'));
  expect(runsOf('once')).toHaveLength(1);
});

test.concurrent('a command that cannot be started leaves its pod waiting', async () => {
  await createPod('broken', { name: 'main', image: 'any', command: ['no-such-program'] });
  await eventually(async () => expect((await firstContainer('broken')).state.waiting.reason).toBe('RunContainerError'));
  expect(await isReady('broken')).toBe(false);
  expect(runsOf('broken')).toEqual([]);
});

test('a silent node runs its pods on, even force-deleted ones, and catches up when it returns', async () => {
  const [nodeName] = nodes.names;
  await createPod('kept', { name: 'main', image: 'any' }, { nodeName });
  await createPod('forced', stubborn, { nodeName });
  await Promise.all([untilReady('kept'), untilReady('forced')]);

  nodes.silence(nodeName);
  try {
    await api.delete(`${core}/pods/forced`, { gracePeriodSeconds: 0 });
    await waitFor('the control plane to notice', async () => !(await isReady('kept')));
    expect(runsOf('forced')[0].end).toBeUndefined();
  } finally {
    await nodes.resume(nodeName);
  }
  await untilReady('kept');
  await waitFor('the forced pod to be killed', () => runsOf('forced')[0].end);
});

test('a node that was off restarts only the pods that are still its own', async () => {
  const [nodeName] = nodes.names;
  await Promise.all(
    ['stays', 'goes'].map((name) => createPod(name, stubborn, { nodeName }).then(() => untilReady(name))),
  );
  await nodes.powerOff(nodeName);
  await api.delete(`${core}/pods/goes`, { gracePeriodSeconds: 0 }).finally(() => nodes.resume(nodeName));

  await eventually(async () => expect(await firstContainer('stays')).toMatchObject({ ready: true, restartCount: 1 }));
  expect(runsOf('goes')).toEqual([expect.objectContaining({ end: expect.any(Number) })]);
});
