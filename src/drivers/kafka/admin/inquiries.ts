/** Answers the planner's inquiries. Each request has its own deadline, since an inquiry may take many. */
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import type { LogAdminClient } from '../../../model/admin-client.ts';
import type { BrokerInquiry, Replies } from '../../../model/inquiry.ts';
import { measureBacklog } from './backlog.ts';
import type { Calls } from './calls.ts';
import type { FetchOnce } from './fetch.ts';
import type { growthJournal } from './growth-journal.ts';
import { findDroppedType, findKey, findOverlap, offsetAt } from './key-scans.ts';

interface Means {
  broker: Pick<LogAdminClient, 'bounds' | 'committed' | 'scanBatchHeaders'>;
  journal: ReturnType<typeof growthJournal>;
  calls: Calls;
  topics: TopicMetadataCache;
  fetch: FetchOnce;
}

export async function inquire(means: Means, inquiry: BrokerInquiry): Promise<Replies[BrokerInquiry['ask']]> {
  const { broker, journal, calls, topics, fetch } = means;
  const { topic } = inquiry;
  switch (inquiry.ask) {
    case 'History':
      return calls.run(topic, journal.read);
    case 'Offsets':
      return (await broker.committed(inquiry.groupId, [topic])).get(topic) ?? [];
    case 'Backlog': {
      const committed = (await broker.committed(inquiry.groupId, [topic])).get(topic) ?? [];
      const skim = (partition: number, offset: number) => broker.scanBatchHeaders(topic, partition, offset);
      return measureBacklog(skim, inquiry, committed, await broker.bounds(topic));
    }
    case 'DroppedType': {
      const committed = (await broker.committed(inquiry.groupId, [topic])).get(topic) ?? [];
      const starts = (await broker.bounds(topic)).map((it, index) => Math.max(it?.start ?? 0, committed[index] ?? 0));
      return findDroppedType(fetch, inquiry, starts);
    }
    case 'KeyRecords': {
      const recentFrom = await calls.run(topic, () => offsetAt(topics, topic, inquiry.partition, inquiry.since));
      return findKey(fetch, inquiry, recentFrom);
    }
    case 'Overlap': {
      const logStarts = (await broker.bounds(topic)).map((it) => it?.start ?? 0);
      return findOverlap(fetch, inquiry, logStarts);
    }
  }
}
