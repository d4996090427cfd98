import { prepareKafka } from '../../sandbox/kafka.ts';
import { eventually } from '../../sandbox/wait.ts';
import { withAdmin } from '../support/kafka.ts';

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
  const ask = (request) => eventually(() => withAdmin(request, kafka.bootstrap));
  try {
    await kafka.start();
    await ask((admin) => admin.createTopics({ topics: [{ topic: 'kept' }], waitForLeaders: false }));
    await kafka.brokers[0].kill();
    await kafka.brokers[0].start();
    const { topics } = await ask((admin) => admin.fetchTopicMetadata({ topics: ['kept'] }));
    expect(topics[0].partitions).toHaveLength(2);
  } finally {
    await kafka.stop();
  }
});
