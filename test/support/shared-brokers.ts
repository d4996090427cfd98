/** Puts the sandbox's brokers back as later tests expect them, after a test has stopped some. */
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { withAdmin } from './kafka.ts';

/** The partitions that hold offsets and transactions. Their leaders are the coordinators. */
const internalPartitions = () =>
  withAdmin(async (admin) => {
    const topics = (await admin.listTopics()).filter((name) => /^__(consumer_offsets|transaction_state)$/.test(name));
    if (topics.length === 0) return [];
    return (await admin.fetchTopicMetadata({ topics })).topics.flatMap(({ partitions }) => partitions);
  });

function electPreferredLeaders() {
  const election = ['--election-type', 'preferred', '--all-topic-partitions'];
  const args = ['--bootstrap-server', sandbox.kafka.bootstrap, ...election];
  // It fails if any partition cannot have its preferred leader, also one that another test has left behind.
  return sandbox.kafka.tool('org.apache.kafka.tools.LeaderElectionCommand', args, { reject: false });
}

/**
 * Resolves once every broker runs, and is again the coordinator of its share of the groups. Kafka itself moves leaders
 * back only every five minutes, and until then one broker may coordinate every group.
 */
export async function restoreBrokers() {
  await sandbox.kafka.start();
  const misplaced = async () => (await internalPartitions()).filter(({ leader, replicas }) => leader !== replicas[0]);
  await eventually(async () => {
    expect((await internalPartitions()).filter(({ isr, replicas }) => isr.length < replicas.length)).toEqual([]);
    if ((await misplaced()).length > 0) await electPreferredLeaders();
    expect(await misplaced()).toEqual([]);
  }, PATIENT);
}
