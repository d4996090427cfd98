/** Makes a decision, asks the broker whatever that lacked, and makes it again. */
import type { BacklogInquiry, HistoryInquiry } from '../api/inquiry.ts';
import type { Resource } from '../api/resource.ts';
import { specSchema } from '../api/spec.ts';
import { answer, BrokerError, type Broker } from '../brokers/broker.ts';
import type { Observation } from '../plan/observation.ts';

export interface Respondents {
  present(): Broker | Promise<Broker>;
  /** Lends a connection for the resource as it was before its cluster changed. */
  withFormer<T>(resource: Resource, use: (broker: Broker) => Promise<T>): Promise<T>;
}

function askFormerCluster(resource: Resource, respondents: Respondents, inquiry: BacklogInquiry | HistoryInquiry) {
  const { cluster, connection = '{}' } = inquiry.former ?? {};
  const { kafka, pulsar } = specSchema.parse(JSON.parse(connection));
  return respondents.withFormer({ ...resource, spec: { ...resource.spec, kafka, pulsar } }, async (broker) => {
    const { id, idVaries } = await broker.cluster();
    if (id !== cluster && !idVaries) throw new BrokerError('Refused', 'its address now leads to another');
    if (await broker.topic(inquiry.topic)) return broker.inquire(inquiry);
    return inquiry.ask === 'Backlog' ? { records: 0, written: 0, bytes: 0 } : undefined;
  });
}

export async function withReplies<T>(observed: Observation, respondents: Respondents, decide: () => T): Promise<T> {
  const { inquiries, resource } = observed;
  for (;;) {
    const decision = decide();
    const { unanswered } = inquiries;
    if (unanswered.length === 0) return decision;
    const broker = await respondents.present();
    await Promise.all(
      unanswered.map(async (inquiry) => {
        const isForFormer = (inquiry.ask === 'Backlog' || inquiry.ask === 'History') && inquiry.former;
        const reply = isForFormer ? askFormerCluster(resource, respondents, inquiry) : broker.inquire(inquiry);
        inquiries.reply(inquiry, await answer(reply));
      }),
    );
  }
}
