/**
 * Answers the planner's inquiries, which are the reads that cost too much to make for every plan. It runs a decision, asks
 * the broker for the facts that the decision lacked, and runs the decision again.
 */
import { brokerKindOf, onClusterOf, securityOf } from '../api/brokers/index.ts';
import type { Resource } from '../api/resource.ts';
import { specSchema } from '../api/spec.ts';
import { driverOf } from '../drivers/index.ts';
import type { AdminClient } from '../model/admin-client.ts';
import { answer, BrokerError } from '../model/broker-error.ts';
import type { BacklogInquiry, FormerCluster, HistoryInquiry, Inquiry, Replies } from '../model/inquiry.ts';
import type { Observation } from '../model/observation.ts';

/** The connections over which inquiries are made. */
export interface InquiryConnections {
  /** The resource's own connection. */
  own(): AdminClient | Promise<AdminClient>;
  /** Lends a connection for a variant of the resource, such as one with the cluster that it is leaving. */
  borrow<T>(variant: Resource, use: (admin: AdminClient) => Promise<T>): Promise<T>;
}

/** How often an anonymous connection must fail before the cluster counts as closed to anonymous clients. */
const ANONYMOUS_ATTEMPTS = 3;

/** Asks the cluster that the resource is leaving. A topic that no longer exists there has no backlog and no history. */
function askFormerCluster(
  resource: Resource,
  connections: InquiryConnections,
  inquiry: BacklogInquiry | HistoryInquiry,
  { cluster, connection }: FormerCluster,
) {
  const spec = onClusterOf(resource.spec, specSchema.parse(JSON.parse(connection)));
  return connections.borrow({ ...resource, spec }, async (admin) => {
    const { id, idVaries } = await admin.cluster();
    if (id !== cluster && !idVaries) throw new BrokerError('Refused', 'its address now leads to another');
    if (await admin.topic(inquiry.topic)) return admin.inquire(inquiry);
    return inquiry.ask === 'Backlog' ? { records: 0, written: 0, bytes: 0 } : undefined;
  });
}

/** The resource with no login and no client certificate. It still trusts the same certificate authorities. */
function withoutLogin(resource: Resource): Resource {
  const { spec } = resource;
  const kind = brokerKindOf(spec);
  const { tls, admin } = securityOf(spec);
  const trust = (tls ?? admin?.tls) && { ca: admin?.tls?.ca ?? tls?.ca };
  const anonymous = { ...spec[kind], tls: trust, sasl: undefined, token: undefined, admin: undefined };
  return { ...resource, spec: { ...spec, [kind]: anonymous } };
}

/** Whether a client without a login can read the topic's config. */
async function isOpenToAll(resource: Resource, connections: InquiryConnections, topic: string): Promise<boolean> {
  const readConfig = (admin: AdminClient) => admin.topicConfig(topic, driverOf(resource.spec).retentionKeys);
  // A listener that wants a client certificate may just close the connection, which looks the same as an outage.
  // So an anonymous client counts as locked out only if that happens repeatedly, while the real login works.
  for (let attempt = 0; attempt < ANONYMOUS_ATTEMPTS; attempt++) {
    const reply = await answer(connections.borrow(withoutLogin(resource), readConfig));
    if (reply.known) return true;
    if (reply.problem.kind === 'Denied') return false;
    if (reply.problem.kind !== 'Unreachable') throw new BrokerError(reply.problem.kind, reply.problem.message);
    await readConfig(await connections.own());
  }
  return false;
}

function ask(
  resource: Resource,
  connections: InquiryConnections,
  admin: AdminClient,
  inquiry: Inquiry,
): Promise<Replies[Inquiry['ask']]> {
  if (inquiry.ask === 'OpenToAll') return isOpenToAll(resource, connections, inquiry.topic);
  if ((inquiry.ask === 'Backlog' || inquiry.ask === 'History') && inquiry.former) {
    return askFormerCluster(resource, connections, inquiry, inquiry.former);
  }
  return admin.inquire(inquiry);
}

/** Resolves to the first result of `decide` for which every inquiry had been answered. */
export async function withReplies<T>(
  observed: Observation,
  connections: InquiryConnections,
  decide: () => T,
): Promise<T> {
  const { inquiries, resource } = observed;
  for (;;) {
    const decision = decide();
    const { unanswered } = inquiries;
    if (unanswered.length === 0) return decision;
    const admin = await connections.own();
    await Promise.all(
      unanswered.map(async (inquiry) => {
        inquiries.reply(inquiry, await answer(ask(resource, connections, admin, inquiry)));
      }),
    );
  }
}
