/** What is particular to `spec.pulsar`. */
import { z } from 'zod';
import { rules, text, type Rule } from '../fields.ts';
import { pulsarSecurityFields } from '../security.ts';

const HOST = String.raw`([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?`;
export const ADMIN_URL = `^https?://${HOST}(/[A-Za-z0-9._~/-]*)?$`;

const ALLOWS_CLEARTEXT = 'has(self.allowCleartext) && self.allowCleartext';

export const pulsarSchema = z
  .object({
    serviceUrl: text(
      2048,
      String.raw`^pulsar(\+ssl)?://${HOST}(,${HOST})*/?$`,
      'must be a URL such as pulsar://pulsar:6650 or pulsar+ssl://pulsar:6651',
    ).describe('Where pods connect.'),
    adminUrl: text(2048, ADMIN_URL, 'must be one URL, without a login, such as http://pulsar:8080').describe(
      'The admin API, which the operator uses.',
    ),
    ...pulsarSecurityFields,
    allowCleartext: z
      .boolean()
      .optional()
      .describe('Allows a token over `pulsar://` or `http://`, which show it to the network.'),
  })
  .meta(
    rules(
      {
        rule: "!has(self.tls) || self.serviceUrl.startsWith('pulsar+ssl:')",
        fieldPath: '.serviceUrl',
        message: 'tls is set, but this URL does not use it: write pulsar+ssl://, or remove tls',
      },
      {
        rule: "!(has(self.tls) || has(self.admin) && has(self.admin.tls)) || self.adminUrl.startsWith('https:')",
        fieldPath: '.adminUrl',
        message: 'tls is set, but this URL does not use it: write https://, or remove tls',
      },
      {
        rule: `!has(self.token) || self.serviceUrl.startsWith('pulsar+ssl:') || ${ALLOWS_CLEARTEXT}`,
        fieldPath: '.serviceUrl',
        message: 'pulsar:// shows the token to the network: write pulsar+ssl://, or set allowCleartext to true',
      },
      {
        rule: `!(has(self.token) || has(self.admin) && has(self.admin.token)) || self.adminUrl.startsWith('https:') || ${ALLOWS_CLEARTEXT}`,
        fieldPath: '.adminUrl',
        message: 'http:// shows the token to the network: write https://, or set allowCleartext to true',
      },
    ),
  );

/** What `topics[].config` may hold. The names are those of the admin API's fields. */
export const POLICY_TYPES = {
  retentionTimeInMinutes: 'number',
  retentionSizeInMB: 'number',
  messageTTL: 'number',
  bookkeeperEnsemble: 'number',
  bookkeeperAckQuorum: 'number',
  maxProducers: 'number',
  maxMessageSize: 'number',
  maxUnackedMessagesOnConsumer: 'number',
  maxUnackedMessagesOnSubscription: 'number',
  compactionThreshold: 'number',
  deduplicationEnabled: 'boolean',
  deleteWhileInactive: 'boolean',
  subscriptionTypesEnabled: 'types',
} as const;

/** Comes before a retention time that is only a default. It is written only where the topic would keep less. */
export const AT_LEAST = 'at least ';

const onPulsar = (list: string, holds: string, message: string): Rule => ({
  rule: `!has(self.pulsar) || !has(self.${list}) || self.${list}.all(it, ${holds})`,
  fieldPath: `.${list}`,
  message,
});

/** A CRD's rules cannot see a map of untyped values, so the chart's admission policy refuses Kafka's config keys. */
export const pulsarRules: Rule[] = [
  {
    rule: '!has(self.pulsar) || !has(self.clientConfig)',
    fieldPath: '.clientConfig',
    message: "clientConfig is for Kafka's clients: remove it",
  },
  onPulsar('eventTypes', '!has(it.readCommitted)', 'readCommitted means nothing on Pulsar: remove it'),
  onPulsar(
    'eventTypes',
    "!has(it.groupId) || it.groupId.matches('^[A-Za-z0-9][A-Za-z0-9._=:-]*$')",
    "groupId names a subscription: use only letters, digits and '._=:-'",
  ),
  onPulsar(
    'topics',
    "!has(it.producerRefresh) && !(has(it.growth) && it.growth == 'Ordered')",
    'Pulsar cannot grow a topic in order: remove producerRefresh and growth: Ordered',
  ),
  onPulsar('topics', "!it.name.contains('-partition-')", 'that is the name of a partition: list its topic'),
];

/** So that two ways to write one topic are known for the same. */
export function fullTopicName(name: string): string {
  if (name.includes('://')) return name;
  return `persistent://${name.includes('/') ? '' : 'public/default/'}${name}`;
}

export const pulsarField = {
  schema: pulsarSchema.optional().describe('In place of `kafka`: the Pulsar cluster.'),
  addressOf: ({ adminUrl }: z.output<typeof pulsarSchema>) => adminUrl,
  canonicalTopicName: fullTopicName,
};
