/** The edit mode: plays the rounds of all seeds side by side, on the sandbox's Kafka and a second cluster. */
import pLimit from 'p-limit';
import { startKafka } from '../../sandbox/kafka.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { describeCluster } from './cluster.ts';
import { playRound, type RoundResult } from './play.ts';
import type { RoundPlan } from './schedule.ts';

/** Unlike the sandbox's brokers, which look every five minutes, this one enforces retention within a second. */
const SECOND_CLUSTER = { 'log.retention.check.interval.ms': 1000, 'log.initial.task.delay.ms': 1000 };

export interface EditOptions {
  /** How many rounds run at once. */
  parallel: number;
  onResult?: (result: RoundResult) => void;
}

export async function runEdits(sandbox: Sandbox, plans: RoundPlan[], options: EditOptions): Promise<RoundResult[]> {
  const python = await sandbox.programs.python();
  const second = await startKafka({ config: SECOND_CLUSTER });
  try {
    const clusters = [
      await describeCluster('first', sandbox.kafka.bootstrap),
      await describeCluster('second', second.bootstrap),
    ];
    return await pLimit(options.parallel).map(plans, async (plan) => {
      const result = await playRound({ sandbox, python, clusters }, plan);
      options.onResult?.(result);
      return result;
    });
  } finally {
    await second.stop();
  }
}
