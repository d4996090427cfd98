/**
 * The schema of the TLS, SASL and token settings, and the type of the credentials that result from reading their
 * Secrets.
 */
import { z } from 'zod';
import { plainText, rules, text } from './fields.ts';
import { MECHANISMS, type SaslCredentials } from './sasl.ts';

const secretName = () =>
  text(
    253,
    '^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$',
    "must be the name of a Secret in the resource's own namespace",
  ).describe("The name of a Secret in the resource's namespace.");

const secretKey = (defaultKey: string, content: string) =>
  text(253, '^[A-Za-z0-9._-]+$', 'must be a key of the Secret')
    .default(defaultKey)
    .describe(`The key in the Secret that contains ${content}.`);

/** A reference to one key of a Secret. `content` says what the key contains, for the field's description. */
export const secretEntry = (defaultKey: string, content: string) =>
  z.object({ secretName: secretName(), key: secretKey(defaultKey, content) });

const tls = z.object({
  ca: secretEntry('ca.crt', 'one or more PEM certificates')
    .optional()
    .describe("The certificate authorities to trust instead of the system's."),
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
    username: plainText(255).optional().describe('The user name. For OAUTHBEARER, this is the client id.'),
    usernameFrom: secretEntry('username', 'the user name')
      .optional()
      .describe('Reads the user name from a Secret instead of `username`.'),
    password: secretEntry('password', 'the password').describe(
      'The Secret that contains the password or, for OAUTHBEARER, the client secret. A final line break is dropped.',
    ),
    tokenUrl: text(2048, TOKEN_URL, 'must be a URL without a login, such as https://login.example.com/token')
      .optional()
      .describe('The URL at which the client credentials are exchanged for a token. OAUTHBEARER requires it.'),
    scope: plainText(1024)
      .optional()
      .describe('The scopes to request, separated by spaces. This applies only to OAUTHBEARER.'),
    extensions: z
      .record(z.string(), text(255, '^[!-~]+$', 'must be one word of ASCII'))
      .meta({ maxProperties: 8 })
      .optional()
      .describe('SASL extensions, such as `logicalCluster`. This applies only to OAUTHBEARER.'),
    tokenCa: secretEntry('ca.crt', 'one or more PEM certificates')
      .optional()
      .describe(
        "The certificate authorities to trust for the token server, instead of the system's. This applies only to OAUTHBEARER.",
      ),
    allowCleartext: z
      .boolean()
      .optional()
      .describe(
        'Allows PLAIN or OAUTHBEARER without TLS, or an `http` token URL. Anyone on the network can then read the secret.',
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
  tls: tls
    .optional()
    .describe("Connects with TLS. An empty object, `{}`, trusts the system's certificate authorities."),
  sasl: sasl.optional().describe('Logs in with SASL.'),
  admin: z
    .object({
      tls: tls
        .optional()
        .describe("The operator's TLS settings. `ca` and `client` each replace the same field of `kafka.tls`."),
      sasl: sasl.optional().describe("The operator's SASL login, which replaces `kafka.sasl`."),
    })
    .optional()
    .describe('Separate credentials that only the operator uses. They never reach a pod.'),
};

const token = secretEntry('token', 'the token');

export const pulsarSecurityFields = {
  tls: tls
    .optional()
    .describe(
      "The TLS settings for `pulsar+ssl://` and `https://` URLs. Without `ca`, the system's certificate authorities are trusted.",
    ),
  token: token.optional().describe('Logs in with a token.'),
  admin: z
    .object({
      tls: tls
        .optional()
        .describe("The operator's TLS settings. `ca` and `client` each replace the same field of `pulsar.tls`."),
      token: token.optional().describe("The operator's token, which replaces `pulsar.token`."),
    })
    .optional()
    .describe('Separate credentials that only the operator uses. They never reach a pod.'),
};

/** A CEL expression that is true unless the login at `owner` would send a password in clear text without permission. */
const protectsPassword = (owner: string) =>
  `!has(${owner}.sasl) || ${owner}.sasl.mechanism.startsWith('SCRAM') || has(${owner}.tls) || has(${owner}.sasl.allowCleartext) && ${owner}.sasl.allowCleartext`;
const CLEARTEXT_MESSAGE =
  'PLAIN or OAUTHBEARER without TLS shows the password to the network: set tls, or set allowCleartext to true';

export const securityRules = rules(
  {
    rule: 'has(self.bootstrapServers) != has(self.bootstrapServersFrom)',
    fieldPath: '.bootstrapServers',
    message: 'set either bootstrapServers or bootstrapServersFrom, and not both',
  },
  { rule: protectsPassword('self'), fieldPath: '.sasl', message: CLEARTEXT_MESSAGE },
  {
    rule: `!has(self.admin) || has(self.tls) || ${protectsPassword('self.admin')}`,
    fieldPath: '.admin.sasl',
    message: CLEARTEXT_MESSAGE,
  },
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

/**
 * The values read from the Secrets. Never log them or store them outside a Secret. Certificates and keys are in PEM.
 */
export interface Credentials {
  tls?: { ca?: string; client?: { cert: string; key: string } };
  sasl?: SaslCredentials;
  /** Bootstrap servers that came from a Secret. */
  servers?: string | undefined;
  token?: string | undefined;
  /** Whether `token` may be sent without TLS. */
  allowCleartext?: boolean;
}
