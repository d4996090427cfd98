/**
 * Answers the planner's inquiries about a Kafka topic. An inquiry may need many requests, so each request has its own
 * deadline and the inquiry has none.
 */
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import type { LogAdminClient } from '../../../model/admin-client.ts';
import type { BrokerInquiry, Replies } from '../../../model/inquiry.ts';
import { measureBacklog } from './backlog.ts';
import type { CallRunner } from './call-runner.ts';
import type { FetchOnce } from './fetch.ts';
import type { growthJournal } from './growth-journal.ts';
import { findDroppedType, findKey, findOverlap, offsetAt } from './key-scans.ts';

interface InquiryDependencies {
  admin: Pick<LogAdminClient, 'bounds' | 'committed' | 'scanBatchHeaders'>;
  journal: ReturnType<typeof growthJournal>;
  calls: CallRunner;
  topics: TopicMetadataCache;
  fetch: FetchOnce;
}

export async function inquire(
  dependencies: InquiryDependencies,
  inquiry: BrokerInquiry,
): Promise<Replies[BrokerInquiry['ask']]> {
  const { admin, journal, calls, topics, fetch } = dependencies;
  const { topic } = inquiry;
  switch (inquiry.ask) {
    case 'History':
      return calls.run(topic, journal.read);
    case 'Offsets':
      return (await admin.committed(inquiry.groupId, [topic])).get(topic) ?? [];
    case 'Backlog': {
      const committed = (await admin.committed(inquiry.groupId, [topic])).get(topic) ?? [];
      const scan = (partition: number, offset: number) => admin.scanBatchHeaders(topic, partition, offset);
      return measureBacklog(scan, inquiry, committed, await admin.bounds(topic));
    }
    case 'DroppedType': {
      const committed = (await admin.committed(inquiry.groupId, [topic])).get(topic) ?? [];
      const starts = (await admin.bounds(topic)).map((it, index) => Math.max(it?.start ?? 0, committed[index] ?? 0));
      return findDroppedType(fetch, inquiry, starts);
    }
    case 'KeyRecords': {
      const recentFrom = await calls.run(topic, () => offsetAt(topics, topic, inquiry.partition, inquiry.since));
      return findKey(fetch, inquiry, recentFrom);
    }
    case 'Overlap': {
      const logStarts = (await admin.bounds(topic)).map((it) => it?.start ?? 0);
      return findOverlap(fetch, inquiry, logStarts);
    }
  }
}
