/** Turns the Secrets that a spec names into credentials, or says what is wrong with them without quoting them. */
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { formatAddress, parseServers, SERVER_LIST } from '../api/address.ts';
import { securityOf } from '../api/brokers/index.ts';
import type { Secret } from '../api/kubernetes.ts';
import { saslMechanismOf, type SaslCredentials } from '../api/sasl.ts';
import type { Credentials, Login, SaslSpec, SecretEntry, TlsSpec } from '../api/security.ts';
import type { Spec } from '../api/spec.ts';
import { stalled, waiting, type Checked, type Finding } from '../model/finding.ts';

export type Secrets = ReadonlyMap<string, Secret | undefined>;

export function secretNames(spec: Spec): string[] {
  const security = securityOf(spec);
  const ofLogin = ({ tls, sasl, token }: Login = {}) => [
    tls?.ca,
    tls?.client,
    sasl?.usernameFrom,
    sasl?.password,
    sasl?.tokenCa,
    token,
  ];
  const references = [security.bootstrapServersFrom, ...ofLogin(security), ...ofLogin(security.admin)];
  return [...new Set(references.flatMap((reference) => reference?.secretName ?? []))];
}

class Unusable extends Error {
  readonly finding: Finding;

  constructor(finding: Finding) {
    super(finding.message);
    this.finding = finding;
  }
}

/** One key of one Secret. */
interface Entry {
  text: string;
  fault(what: string): Unusable;
}

function entryOf(secrets: Secrets, field: string, secretName: string, key: string): Entry {
  const secret = secrets.get(secretName);
  if (!secret)
    throw new Unusable(
      waiting('SecretMissing', `${field}: Secret "${secretName}" does not exist: create it in this namespace`),
    );
  const { data = {} } = secret;
  const refusal = (what: string) => new Unusable(stalled('InvalidSecret', `${field}: Secret "${secretName}" ${what}`));
  if (!Object.hasOwn(data, key))
    throw refusal(`has no key "${key}": add it, or name one of [${Object.keys(data).slice(0, 10).join(', ')}]`);
  return {
    text: new TextDecoder().decode(Buffer.from(data[key] ?? '', 'base64')),
    fault: (what) => refusal(`under "${key}" ${what}`),
  };
}

/** OpenSSL's own errors are replaced, since they say little to a user. */
function attempt<T>(entry: Entry, fault: string, read: () => T): T {
  try {
    return read();
  } catch {
    throw entry.fault(fault);
  }
}

function certificatesIn(entry: Entry): string {
  const blocks = entry.text.match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g);
  if (!blocks)
    throw entry.fault(
      'holds no PEM certificate: convert a PKCS#12, JKS or DER file to PEM, and encode it in base64 once',
    );
  const read = () => blocks.map((block) => new X509Certificate(block).toString()).join('');
  return attempt(entry, 'holds a damaged certificate: store it again', read);
}

/** Java reads only PKCS#8, and cert-manager writes PKCS#1 by default. */
function identity(chain: Entry, secretKey: Entry) {
  const cert = certificatesIn(chain);
  if (secretKey.text.includes('ENCRYPTED'))
    throw secretKey.fault('holds an encrypted key: store it without a passphrase');
  const parsed = attempt(secretKey, 'holds no PEM private key: store one there', () =>
    createPrivateKey(secretKey.text),
  );
  if (!new X509Certificate(cert).checkPrivateKey(parsed)) {
    throw secretKey.fault('holds the key of another certificate: store a pair that matches, with the leaf first');
  }
  const client = { cert, key: parsed.export({ type: 'pkcs8', format: 'pem' }).toString() };
  attempt(chain, 'holds a certificate that is too weak for TLS: issue a new one', () => createSecureContext(client));
  return client;
}

function tlsOf(secrets: Secrets, field: string, { ca, client }: TlsSpec): Credentials['tls'] {
  const clientEntry = (key: string) => entryOf(secrets, `${field}.client`, client?.secretName ?? '', key);
  return {
    ...(ca && { ca: certificatesIn(entryOf(secrets, `${field}.ca`, ca.secretName, ca.key)) }),
    ...(client && { client: identity(clientEntry(client.certKey), clientEntry(client.keyKey)) }),
  };
}

/** `echo` and editors add a final line break, and no properties file could hold one. */
function lineOf(secrets: Secrets, field: string, { secretName, key }: SecretEntry, what: string): string {
  const entry = entryOf(secrets, field, secretName, key);
  const line = entry.text.replace(/\r?\n$/, '');
  if (line === '') throw entry.fault(`is empty: store the ${what} there`);
  if (/[\p{Cc}\uFFFD]/u.test(line)) throw entry.fault(`is not one line of UTF-8 text: store only the ${what} there`);
  return line;
}

function saslOf(secrets: Secrets, field: string, spec: SaslSpec): SaslCredentials {
  const { usernameFrom } = spec;
  const username = usernameFrom
    ? lineOf(secrets, `${field}.usernameFrom`, usernameFrom, 'user')
    : (spec.username ?? '');
  const password = lineOf(secrets, `${field}.password`, spec.password, 'password');
  const sasl = saslMechanismOf(spec);
  if (sasl.mechanism !== 'OAUTHBEARER') return { ...sasl, username, password };

  const ca = sasl.tokenCa;
  const tokenCa = ca && certificatesIn(entryOf(secrets, `${field}.tokenCa`, ca.secretName, ca.key));
  return { ...sasl, username, password, tokenCa };
}

function serversOf(secrets: Secrets, from: SecretEntry | undefined): Pick<Credentials, 'servers'> {
  if (!from) return {};
  const entry = entryOf(secrets, 'kafka.bootstrapServersFrom', from.secretName, from.key);
  const usable = entry.text.length <= 2048 && new RegExp(SERVER_LIST).test(entry.text);
  if (!usable) throw entry.fault('is not host:port, or several separated by commas: store only those there');
  return { servers: parseServers(entry.text).map(formatAddress).join() };
}

function checked(read: () => Credentials): Checked<Credentials> {
  try {
    return { value: read() };
  } catch (error) {
    if (error instanceof Unusable) return { finding: error.finding };
    throw error;
  }
}

/** A token goes into a header, so it must be one word. */
function tokenOf(secrets: Secrets, field: string, { secretName, key }: SecretEntry): string {
  const entry = entryOf(secrets, `${field}.token`, secretName, key);
  const token = entry.text.trim();
  if (!/^[!-~]+$/.test(token)) throw entry.fault('is not a token: store only the token there, without "Bearer"');
  return token;
}

const loginOf = (secrets: Secrets, field: string, { sasl, token }: Login) => ({
  ...(sasl && { sasl: saslOf(secrets, `${field}.sasl`, sasl) }),
  ...(token && { token: tokenOf(secrets, field, token) }),
});

const cleartextOf = (spec: Spec) => securityOf(spec).allowCleartext && { allowCleartext: true };

export function podCredentials(spec: Spec, secrets: Secrets): Checked<Credentials> {
  const { field, tls, ...login } = securityOf(spec);
  return checked(() => ({
    tls: tls && tlsOf(secrets, `${field}.tls`, tls),
    ...loginOf(secrets, field, login),
    ...cleartextOf(spec),
    ...serversOf(secrets, login.bootstrapServersFrom),
  }));
}

/** What `admin` leaves out is the same as for the pods. */
export function operatorCredentials(spec: Spec, secrets: Secrets): Checked<Credentials> {
  const { field, tls, admin = {}, ...login } = securityOf(spec);
  const inherited = { ca: admin.tls?.ca ? undefined : tls?.ca, client: admin.tls?.client ? undefined : tls?.client };
  return checked(() => ({
    tls: (tls ?? admin.tls) && {
      ...tlsOf(secrets, `${field}.tls`, inherited),
      ...tlsOf(secrets, `${field}.admin.tls`, admin.tls ?? {}),
    },
    ...((admin.sasl ?? admin.token) ? loginOf(secrets, `${field}.admin`, admin) : loginOf(secrets, field, login)),
    ...cleartextOf(spec),
    ...serversOf(secrets, login.bootstrapServersFrom),
  }));
}
