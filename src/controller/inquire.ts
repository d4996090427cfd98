/** Makes a decision, asks the broker whatever that lacked, and makes it again. */
import type { BacklogInquiry, HistoryInquiry, Inquiry, Replies } from '../api/inquiry.ts';
import type { Resource } from '../api/resource.ts';
import { securityOf } from '../api/security.ts';
import { specSchema } from '../api/spec.ts';
import { answer, BrokerError, type Broker } from '../brokers/broker.ts';
import type { Observation } from '../plan/observation.ts';
import { platformOf } from '../platforms/index.ts';

export interface Respondents {
  present(): Broker | Promise<Broker>;
  /** Lends a connection for the resource with other settings, such as those from before its cluster changed. */
  withFormer<T>(resource: Resource, use: (broker: Broker) => Promise<T>): Promise<T>;
}

const ANONYMOUS_ATTEMPTS = 3;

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

async function isOpenToAll(resource: Resource, respondents: Respondents, topic: string): Promise<boolean> {
  const { spec } = resource;
  const { tls, admin } = securityOf(spec);
  const trust = (tls ?? admin?.tls) && { ca: admin?.tls?.ca ?? tls?.ca };
  const anonymous = { tls: trust, sasl: undefined, token: undefined, admin: undefined };
  const kafka = spec.kafka && { ...spec.kafka, ...anonymous };
  const pulsar = spec.pulsar && { ...spec.pulsar, ...anonymous };
  const read = (broker: Broker) => broker.topicConfig(topic, platformOf(spec).retentionKeys);
  // A listener that wants a certificate may just hang up. That proves something only if it recurs while the login works.
  for (let attempt = 0; attempt < ANONYMOUS_ATTEMPTS; attempt++) {
    const reply = await answer(respondents.withFormer({ ...resource, spec: { ...spec, kafka, pulsar } }, read));
    if (reply.known || reply.problem.kind === 'Denied') return reply.known;
    if (reply.problem.kind !== 'Unreachable') throw new BrokerError(reply.problem.kind, reply.problem.message);
    await read(await respondents.present());
  }
  return false;
}

function ask(
  resource: Resource,
  respondents: Respondents,
  broker: Broker,
  inquiry: Inquiry,
): Promise<Replies[Inquiry['ask']]> {
  if (inquiry.ask === 'OpenToAll') return isOpenToAll(resource, respondents, inquiry.topic);
  const isForFormer = (inquiry.ask === 'Backlog' || inquiry.ask === 'History') && inquiry.former;
  return isForFormer ? askFormerCluster(resource, respondents, inquiry) : broker.inquire(inquiry);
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
        inquiries.reply(inquiry, await answer(ask(resource, respondents, broker, inquiry)));
      }),
    );
  }
}
