import { produce } from '../../sandbox/traffic.ts';
import { contract } from '../support/contract.ts';
import { deleteTopic } from '../support/kafka.ts';
import { pythonConsumer } from '../support/manifests.ts';
import { usePulsar } from '../support/pulsar.ts';

const pulsar = usePulsar();

contract({
  name: 'Kafka',
  cluster: () => ({}),
  consumer: pythonConsumer,
  send: (topic, records) => produce(sandbox.kafka.bootstrap, topic, records),
  deleteTopic,
});

contract({
  ...pulsar,
  name: 'Pulsar',
  deleteTopic: (topic) => pulsar.topic('DELETE', `${topic}/partitions?force=true`),
});
