/** The SASL mechanisms, as a union in which each mechanism has only the fields that it uses. */

export const MECHANISMS = ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512', 'OAUTHBEARER'] as const;

type MechanismName = (typeof MECHANISMS)[number];

/** Logs in with a user name and a password. */
export interface PasswordMechanism {
  mechanism: Exclude<MechanismName, 'OAUTHBEARER'>;
}

/** Logs in with a token from the OAuth client credentials flow. `Ca` is either PEM text or a reference to a Secret. */
export interface OAuthMechanism<Ca> {
  mechanism: 'OAUTHBEARER';
  tokenUrl: string;
  scope: string | undefined;
  extensions: Record<string, string> | undefined;
  tokenCa: Ca | undefined;
}

export type SaslMechanism<Ca> = PasswordMechanism | OAuthMechanism<Ca>;

/** For OAUTHBEARER, these are the client's id and its secret. */
interface UserAndPassword {
  username: string;
  password: string;
}

export type OAuthCredentials = OAuthMechanism<string> & UserAndPassword;
export type SaslCredentials = SaslMechanism<string> & UserAndPassword;

/** The fields as users write them. They are flat because the schema of a CRD cannot express a union. */
interface SaslFields<Ca> {
  mechanism: MechanismName;
  tokenUrl?: string | undefined;
  scope?: string | undefined;
  extensions?: Record<string, string> | undefined;
  tokenCa?: Ca | undefined;
}

/** Turns validated fields into the union. Validation has already required a `tokenUrl` for OAUTHBEARER. */
export function saslMechanismOf<Ca>(fields: SaslFields<Ca>): SaslMechanism<Ca> {
  const { mechanism, tokenUrl = '', scope, extensions, tokenCa } = fields;
  switch (mechanism) {
    case 'PLAIN':
    case 'SCRAM-SHA-256':
    case 'SCRAM-SHA-512':
      return { mechanism };
    case 'OAUTHBEARER':
      return { mechanism, tokenUrl, scope, extensions, tokenCa };
  }
}

export function saslCredentialsOf(fields: SaslFields<string> & UserAndPassword): SaslCredentials {
  return { ...saslMechanismOf(fields), username: fields.username, password: fields.password };
}
