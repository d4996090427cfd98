import { prepareKafka } from '../../sandbox/kafka.ts';

const topicCommand = 'org.apache.kafka.tools.TopicCommand';

test('kubectl sees what the raw client writes', async () => {
  const { api, kubectl } = sandbox;
  const path = '/api/v1/namespaces/default/configmaps/sandbox-raw';
  await api.apply(path, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'sandbox-raw' }, data: { a: '1' } });
  await api.patch(path, { data: { b: '2' } });
  const { stdout } = await kubectl(['get', 'configmap', 'sandbox-raw', '-o', 'jsonpath={.data}']);
  expect(JSON.parse(stdout)).toEqual({ a: '1', b: '2' });
  await api.delete(path);
  expect(await api.get(path)).toBeUndefined();
});

test('a second Kafka arrives late at a known address, and keeps its topics through a crash', async () => {
  const kafka = await prepareKafka({ config: ({ id }) => ({ 'num.partitions': id + 1 }) });
  const topics = (...args) => kafka.tool(topicCommand, ['--bootstrap-server', kafka.bootstrap, ...args]);
  try {
    await kafka.start();
    await topics('--create', '--topic', 'kept');
    await kafka.brokers[0].kill();
    await kafka.brokers[0].start();
    expect((await topics('--describe', '--topic', 'kept')).stdout).toContain('PartitionCount: 2');
  } finally {
    await kafka.stop();
  }
});
