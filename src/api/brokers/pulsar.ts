/** The schema of `spec.pulsar`, the validation rules that apply only to Pulsar, and Pulsar's topic names. */
import { z } from 'zod';
import { rules, text, type CelRule } from '../fields.ts';
import { pulsarSecurityFields } from '../security.ts';

const HOST = String.raw`([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?`;
export const ADMIN_URL = `^https?://${HOST}(/[A-Za-z0-9._~/-]*)?$`;

const ALLOWS_CLEARTEXT = 'has(self.allowCleartext) && self.allowCleartext';

const pulsarSchema = z
  .object({
    serviceUrl: text(
      2048,
      String.raw`^pulsar(\+ssl)?://${HOST}(,${HOST})*/?$`,
      'must be a URL such as pulsar://pulsar:6650 or pulsar+ssl://pulsar:6651',
    ).describe('The URL that the consumer pods connect to.'),
    adminUrl: text(2048, ADMIN_URL, 'must be one URL, without a login, such as http://pulsar:8080').describe(
      'The URL of the admin API, which the operator uses.',
    ),
    ...pulsarSecurityFields,
    allowCleartext: z
      .boolean()
      .optional()
      .describe('Allows a token to be sent over `pulsar://` or `http://`, where anyone on the network can read it.'),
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

/** The topic policies that `topics[].config` accepts on Pulsar, with their types. The admin API uses the same names. */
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

/**
 * Marks a retention time as the operator's default rather than the user's choice. Such a value is a minimum: it is
 * written only if the topic would otherwise keep records for less time.
 */
export const MINIMUM_RETENTION_PREFIX = 'at least ';

/** Builds a rule that, on Pulsar, every item `it` of a list in the spec must satisfy. */
const pulsarListRule = (list: string, condition: string, message: string): CelRule => ({
  rule: `!has(self.pulsar) || !has(self.${list}) || self.${list}.all(it, ${condition})`,
  fieldPath: `.${list}`,
  message,
});

/**
 * The rules on the whole spec that apply only to Pulsar. None of them refuses Kafka's keys in `topics[].config`,
 * because a CRD's rules cannot see a map of untyped values. The chart's admission policy does that instead.
 */
export const pulsarRules: CelRule[] = [
  {
    rule: '!has(self.pulsar) || !has(self.clientConfig)',
    fieldPath: '.clientConfig',
    message: "clientConfig is for Kafka's clients: remove it",
  },
  pulsarListRule('eventTypes', '!has(it.readCommitted)', 'readCommitted means nothing on Pulsar: remove it'),
  pulsarListRule('eventTypes', '!has(it.delivery)', 'delivery is for Kafka only: remove it, and use a Pulsar client'),
  pulsarListRule(
    'eventTypes',
    "!has(it.groupId) || it.groupId.matches('^[A-Za-z0-9][A-Za-z0-9._=:-]*$')",
    "groupId names a subscription: use only letters, digits and '._=:-'",
  ),
  pulsarListRule(
    'topics',
    "!has(it.producerRefresh) && !(has(it.growth) && it.growth == 'Ordered')",
    'Pulsar cannot grow a topic in order: remove producerRefresh and growth: Ordered',
  ),
  pulsarListRule('topics', "!it.name.contains('-partition-')", 'that is the name of a partition: list its topic'),
];

/** Expands a short topic name as Pulsar does, so that different spellings of the same topic compare equal. */
export function fullTopicName(name: string): string {
  if (name.includes('://')) return name;
  return `persistent://${name.includes('/') ? '' : 'public/default/'}${name}`;
}

export const pulsarField = {
  schema: pulsarSchema.optional().describe('The Pulsar cluster. Set either this or `kafka`.'),
  addressOf: ({ adminUrl }: z.output<typeof pulsarSchema>) => adminUrl,
  canonicalTopicName: fullTopicName,
};
