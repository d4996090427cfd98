/** How a resource says that its cluster is secured, and the same with its Secrets read. */
import { z } from 'zod';
import { plainText, rules, text } from './fields.ts';

const secretName = () =>
  text(
    253,
    '^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$',
    "must be the name of a Secret in the resource's own namespace",
  ).describe("A Secret in the resource's namespace.");

const secretKey = (fallback: string, holds: string) =>
  text(253, '^[A-Za-z0-9._-]+$', 'must be a key of the Secret')
    .default(fallback)
    .describe(`The key that holds ${holds}.`);

const tls = z.object({
  ca: z
    .object({ secretName: secretName(), key: secretKey('ca.crt', 'one or more PEM certificates') })
    .optional()
    .describe("The authorities to trust, in place of the system's."),
  client: z
    .object({
      secretName: secretName(),
      certKey: secretKey('tls.crt', 'the PEM certificate and its chain'),
      keyKey: secretKey('tls.key', 'the unencrypted PEM key, as PKCS#1, SEC1 or PKCS#8'),
    })
    .optional()
    .describe('The client certificate, for mutual TLS.'),
});

const sasl = z.object({
  mechanism: z.enum(['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512']).describe('The SASL mechanism.'),
  username: plainText(255).describe('The user.'),
  password: z
    .object({ secretName: secretName(), key: secretKey('password', 'the password') })
    .describe('Where the password is. A final line break is dropped.'),
  allowCleartext: z.boolean().optional().describe('Allows PLAIN without TLS, which shows the password to the network.'),
});

export const securityFields = {
  tls: tls.optional().describe("Connects with TLS. `{}` trusts the system's roots."),
  sasl: sasl.optional().describe('Logs in with SASL.'),
  admin: z
    .object({
      tls: tls.optional().describe('Its `ca` and `client` each replace those of `kafka.tls`.'),
      sasl: sasl.optional().describe('Replaces `kafka.sasl`.'),
    })
    .optional()
    .describe('Other credentials, for the operator alone. They never reach a pod.'),
};

const token = z.object({ secretName: secretName(), key: secretKey('token', 'the token') });

export const pulsarSecurityFields = {
  tls: tls.optional().describe("For `pulsar+ssl://` and `https://`. Without `ca`, the system's roots are trusted."),
  token: token.optional().describe('Logs in with a token.'),
  admin: z
    .object({
      tls: tls.optional().describe('Its `ca` and `client` each replace those of `pulsar.tls`.'),
      token: token.optional().describe('Replaces `pulsar.token`.'),
    })
    .optional()
    .describe('Other credentials, for the operator alone. They never reach a pod.'),
};

const hides = (owner: string) =>
  `!has(${owner}.sasl) || ${owner}.sasl.mechanism != 'PLAIN' || has(${owner}.tls) || has(${owner}.sasl.allowCleartext) && ${owner}.sasl.allowCleartext`;
const CLEARTEXT = 'PLAIN without TLS shows the password to the network: set tls, or set allowCleartext to true';

export const securityRules = rules(
  { rule: hides('self'), fieldPath: '.sasl', message: CLEARTEXT },
  { rule: `!has(self.admin) || has(self.tls) || ${hides('self.admin')}`, fieldPath: '.admin.sasl', message: CLEARTEXT },
);

export type TlsSpec = z.output<typeof tls>;
export type SaslSpec = z.output<typeof sasl>;

export interface Login {
  tls?: TlsSpec | undefined;
  sasl?: SaslSpec | undefined;
  token?: z.output<typeof token> | undefined;
}

export type Security = Login & { admin?: Login | undefined };

/** With the name of the field that it is under. */
export function securityOf({
  kafka,
  pulsar,
}: {
  kafka?: Security | undefined;
  pulsar?: Security | undefined;
}): Security & { field: string } {
  return { ...kafka, ...pulsar, field: pulsar ? 'pulsar' : 'kafka' };
}

/** Holds secrets, so it is never logged or stored outside a Secret. Certificates and keys are PEM. */
export interface Credentials {
  tls?: { ca?: string; client?: { cert: string; key: string } };
  sasl?: { mechanism: SaslSpec['mechanism']; username: string; password: string };
  token?: string | undefined;
}
