/** Builds the credentials of the pods and of the operator from the Secrets that a spec names, or says which Secret is unusable. */
import { securityOf } from '../api/brokers/index.ts';
import type { Secret } from '../api/kubernetes.ts';
import { saslMechanismOf, type SaslCredentials } from '../api/sasl.ts';
import type { Credentials, Login, SaslSpec, SecretEntry, TlsSpec } from '../api/security.ts';
import type { Spec } from '../api/spec.ts';
import type { Checked } from '../model/finding.ts';
import {
  certificatesIn,
  clientCertificateIn,
  lineIn,
  secretValue,
  serversIn,
  tokenIn,
  UnusableSecretError,
} from './secret-values.ts';

/** Secrets by name. A Secret that does not exist is `undefined`. */
export type SecretsByName = ReadonlyMap<string, Secret | undefined>;

/** The names of all Secrets that the spec refers to, each once. */
export function secretNames(spec: Spec): string[] {
  const security = securityOf(spec);
  const referencesIn = ({ tls, sasl, token }: Login = {}) => [
    tls?.ca,
    tls?.client,
    sasl?.usernameFrom,
    sasl?.password,
    sasl?.tokenCa,
    token,
  ];
  const references = [security.bootstrapServersFrom, ...referencesIn(security), ...referencesIn(security.admin)];
  return [...new Set(references.flatMap((reference) => reference?.secretName ?? []))];
}

function tlsOf(secrets: SecretsByName, field: string, { ca, client }: TlsSpec): Credentials['tls'] {
  const tls: Credentials['tls'] = {};
  if (ca) tls.ca = certificatesIn(secretValue(secrets, `${field}.ca`, ca));
  if (client) {
    const valueOf = (key: string) => secretValue(secrets, `${field}.client`, { secretName: client.secretName, key });
    tls.client = clientCertificateIn(valueOf(client.certKey), valueOf(client.keyKey));
  }
  return tls;
}

function saslOf(secrets: SecretsByName, field: string, spec: SaslSpec): SaslCredentials {
  const { usernameFrom } = spec;
  const username = usernameFrom
    ? lineIn(secretValue(secrets, `${field}.usernameFrom`, usernameFrom), 'user')
    : (spec.username ?? '');
  const password = lineIn(secretValue(secrets, `${field}.password`, spec.password), 'password');
  const sasl = saslMechanismOf(spec);
  if (sasl.mechanism !== 'OAUTHBEARER') return { ...sasl, username, password };

  const tokenCa = sasl.tokenCa && certificatesIn(secretValue(secrets, `${field}.tokenCa`, sasl.tokenCa));
  return { ...sasl, username, password, tokenCa };
}

function loginOf(secrets: SecretsByName, field: string, { sasl, token }: Login): Pick<Credentials, 'sasl' | 'token'> {
  return {
    ...(sasl && { sasl: saslOf(secrets, `${field}.sasl`, sasl) }),
    ...(token && { token: tokenIn(secretValue(secrets, `${field}.token`, token)) }),
  };
}

function serversOf(secrets: SecretsByName, from: SecretEntry | undefined): Pick<Credentials, 'servers'> {
  if (!from) return {};
  return { servers: serversIn(secretValue(secrets, 'kafka.bootstrapServersFrom', from)) };
}

const cleartextOf = (spec: Spec) => (securityOf(spec).allowCleartext ? { allowCleartext: true } : {});

/** Turns the error about the first unusable Secret into a finding. */
function credentialsOrFinding(read: () => Credentials): Checked<Credentials> {
  try {
    return { value: read() };
  } catch (error) {
    if (error instanceof UnusableSecretError) return { finding: error.finding };
    throw error;
  }
}

export function podCredentials(spec: Spec, secrets: SecretsByName): Checked<Credentials> {
  const { field, tls, ...login } = securityOf(spec);
  return credentialsOrFinding(() => ({
    tls: tls && tlsOf(secrets, `${field}.tls`, tls),
    ...loginOf(secrets, field, login),
    ...cleartextOf(spec),
    ...serversOf(secrets, login.bootstrapServersFrom),
  }));
}

/** The operator uses what the spec's `admin` section names, and the pods' settings for whatever that leaves out. */
export function operatorCredentials(spec: Spec, secrets: SecretsByName): Checked<Credentials> {
  const { field, tls, admin = {}, ...login } = securityOf(spec);
  const inherited = { ca: admin.tls?.ca ? undefined : tls?.ca, client: admin.tls?.client ? undefined : tls?.client };
  const hasOwnLogin = admin.sasl !== undefined || admin.token !== undefined;
  return credentialsOrFinding(() => ({
    tls: (tls ?? admin.tls) && {
      ...tlsOf(secrets, `${field}.tls`, inherited),
      ...tlsOf(secrets, `${field}.admin.tls`, admin.tls ?? {}),
    },
    ...(hasOwnLogin ? loginOf(secrets, `${field}.admin`, admin) : loginOf(secrets, field, login)),
    ...cleartextOf(spec),
    ...serversOf(secrets, login.bootstrapServersFrom),
  }));
}
