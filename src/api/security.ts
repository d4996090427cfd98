/** How a resource says that its cluster is secured, and the same with its Secrets read. */
import { z } from 'zod';
import { plainText, rules, text } from './fields.ts';
import { MECHANISMS, type SaslCredentials } from './sasl.ts';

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

export const secretEntry = (key: string, holds: string) =>
  z.object({ secretName: secretName(), key: secretKey(key, holds) });

const tls = z.object({
  ca: secretEntry('ca.crt', 'one or more PEM certificates')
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

const TOKEN_URL = String.raw`^https?://([\w.-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?([/?][!-~]*)?$`;

const sasl = z
  .object({
    mechanism: z.enum(MECHANISMS).describe('The SASL mechanism.'),
    username: plainText(255).optional().describe("The user, or for OAUTHBEARER the client's id."),
    usernameFrom: secretEntry('username', 'the user').optional().describe('In place of `username`.'),
    password: secretEntry('password', 'the password').describe(
      "Where the password is, or for OAUTHBEARER the client's secret. A final line break is dropped.",
    ),
    tokenUrl: text(2048, TOKEN_URL, 'must be a URL without a login, such as https://login.example.com/token')
      .optional()
      .describe('For OAUTHBEARER: where client credentials get a token.'),
    scope: plainText(1024).optional().describe('For OAUTHBEARER: the scopes to ask for, separated by spaces.'),
    extensions: z
      .record(z.string(), text(255, '^[!-~]+$', 'must be one word of ASCII'))
      .meta({ maxProperties: 8 })
      .optional()
      .describe('For OAUTHBEARER: SASL extensions, such as `logicalCluster`.'),
    tokenCa: secretEntry('ca.crt', 'one or more PEM certificates')
      .optional()
      .describe("For OAUTHBEARER: the token server's authorities, in place of the system's."),
    allowCleartext: z
      .boolean()
      .optional()
      .describe(
        'Allows PLAIN or OAUTHBEARER without TLS, or an `http` token URL, which show the secret to the network.',
      ),
  })
  .meta(
    rules(
      {
        rule: 'has(self.username) != has(self.usernameFrom)',
        message: 'set either username or usernameFrom, and not both',
      },
      {
        rule: "self.mechanism != 'OAUTHBEARER' || has(self.tokenUrl)",
        fieldPath: '.tokenUrl',
        message: 'OAUTHBEARER needs the URL of the token server: set tokenUrl',
      },
      {
        rule: "self.mechanism == 'OAUTHBEARER' || !(has(self.tokenUrl) || has(self.scope) || has(self.extensions) || has(self.tokenCa))",
        message: 'tokenUrl, scope, extensions and tokenCa are for OAUTHBEARER: remove them',
      },
      {
        rule: "!has(self.tokenUrl) || self.tokenUrl.startsWith('https:') || has(self.allowCleartext) && self.allowCleartext",
        fieldPath: '.tokenUrl',
        message: "http shows the client's secret to the network: use https, or set allowCleartext to true",
      },
      {
        rule: "!has(self.extensions) || self.extensions.all(key, key.matches('^[A-Za-z]+$'))",
        fieldPath: '.extensions',
        message: 'the name of an extension may have only letters',
      },
    ),
  );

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

const token = secretEntry('token', 'the token');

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
  `!has(${owner}.sasl) || ${owner}.sasl.mechanism.startsWith('SCRAM') || has(${owner}.tls) || has(${owner}.sasl.allowCleartext) && ${owner}.sasl.allowCleartext`;
const CLEARTEXT =
  'PLAIN or OAUTHBEARER without TLS shows the password to the network: set tls, or set allowCleartext to true';

export const securityRules = rules(
  {
    rule: 'has(self.bootstrapServers) != has(self.bootstrapServersFrom)',
    fieldPath: '.bootstrapServers',
    message: 'set either bootstrapServers or bootstrapServersFrom, and not both',
  },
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

export type SecretEntry = z.output<ReturnType<typeof secretEntry>>;
export type Security = Login & {
  bootstrapServersFrom?: SecretEntry | undefined;
  admin?: Login | undefined;
  allowCleartext?: boolean | undefined;
};

/** Holds secrets, so it is never logged or stored outside a Secret. Certificates and keys are PEM. */
export interface Credentials {
  tls?: { ca?: string; client?: { cert: string; key: string } };
  sasl?: SaslCredentials;
  /** Bootstrap servers that came from a Secret. */
  servers?: string | undefined;
  token?: string | undefined;
  /** Whether `token` may be sent without TLS. */
  allowCleartext?: boolean;
}
