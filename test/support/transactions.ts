/** Writes transactions whose outcome a test chooses. */
import kafkajs from 'kafkajs';
import { kafkaClient } from '../../sandbox/traffic.ts';
import { eventually } from '../../sandbox/wait.ts';

/** `body` gets a function that sends this many records to partition 0 in a new transaction, and leaves it open. */
export async function withTransactions({ topic, namespace }, body) {
  const producer = kafkaClient(sandbox.kafka.bootstrap).producer({
    transactionalId: namespace,
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
    retry: { initialRetryTime: 50, retries: 20 },
  });
  await eventually(() => producer.connect());
  const open = async (count) => {
    const transaction = await producer.transaction();
    await transaction.send({ topic, messages: Array.from({ length: count }, () => ({ value: 'x', partition: 0 })) });
    return transaction;
  };
  await body(open).finally(() => producer.disconnect());
}
