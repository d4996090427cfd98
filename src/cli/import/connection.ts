/** Turns a trigger's address and login into `spec.kafka`. Credentials stay in their Secrets. */
import { SERVER_LIST } from '../../api/address.ts';
import type { SaslSpec } from '../../api/security.ts';
import { MISSING_AUTHENTICATION, take, type Parameters, type Surroundings } from './keda.ts';
import { canRead, type OwnSettings } from './own-settings.ts';
import type { Value } from './values.ts';

/** Stands for what could not be found. The API server refuses it in every field where it is put. */
export const UNKNOWN = '<fill in>';

const MECHANISMS = new Map<string, SaslSpec['mechanism']>([
  ['plaintext', 'PLAIN'],
  ['ssl', 'PLAIN'],
  ['ssl_plain', 'PLAIN'],
  ['scram_sha256', 'SCRAM-SHA-256'],
  ['scram_sha512', 'SCRAM-SHA-512'],
  ['oauthbearer', 'OAUTHBEARER'],
]);

export class Connection {
  /** What the user must fill in. */
  readonly gaps: string[] = [];
  readonly #parameters: Parameters;
  readonly #around: Surroundings;

  constructor(parameters: Parameters, around: Surroundings) {
    this.#parameters = parameters;
    this.#around = around;
  }

  spec(bootstrapServer: string | undefined, { tlsBy, saslBy }: OwnSettings) {
    const isForPods = { sasl: this.#podsHave('password'), client: this.#podsHave('key') };
    const missing = take(this.#parameters, MISSING_AUTHENTICATION);
    const mode = take(this.#parameters, 'sasl', 'authMode') ?? missing;
    // What was not found may turn TLS on, so no password may be allowed in the clear.
    const given = this.#tls(missing !== undefined || (mode?.text?.trim().startsWith('sasl_ssl') ?? false));
    const logsIn = mode && mode.text?.trim() !== 'none';
    const sasl = logsIn ? this.#sasl(mode, given !== undefined || tlsBy !== undefined) : undefined;
    const doubts = [
      missing && `${missing.origin} was not found, and may hold its settings`,
      tlsBy && !given && `the application uses TLS by its own setting ${tlsBy}`,
      saslBy && !sasl && `the application uses SASL by its own setting ${saslBy}`,
    ].filter((doubt) => typeof doubt === 'string');
    for (const doubt of doubts) this.gaps.push(`kafka.tls and kafka.sasl: ${doubt}: write them as the brokers need`);
    const ca = doubts.length > 0 ? { secretName: UNKNOWN } : given?.ca;

    // KEDA's login often has more rights than the application's, so the pods get only one that they have already.
    const client = given?.client;
    const admin = {
      tls: client && !isForPods.client ? { client } : undefined,
      sasl: isForPods.sasl ? undefined : sasl,
    };
    return {
      ...this.#address(bootstrapServer),
      tls: (given ?? ca) && { ca, client: isForPods.client ? client : undefined },
      sasl: isForPods.sasl ? sasl : undefined,
      admin: (admin.tls ?? admin.sasl) && admin,
    };
  }

  #podsHave(parameter: string): boolean {
    const { secret, shared } = { ...this.#parameters.get(parameter) };
    const { deployment } = this.#around;
    return secret !== undefined && !shared && deployment !== undefined && canRead(deployment, secret);
  }

  #address(bootstrapServer: string | undefined) {
    const servers = take(this.#parameters, 'bootstrapServers', 'brokerList');
    if (bootstrapServer === undefined && servers?.secret) return { bootstrapServersFrom: servers.secret };
    const list = bootstrapServer ?? servers?.text?.trim() ?? '';
    const usable = list.length <= 2048 && new RegExp(SERVER_LIST).test(list);
    return { bootstrapServers: usable ? list : this.#gap('bootstrapServers', servers, 'host:port') };
  }

  #gap(field: string, value: Value | undefined, wanted: string): string {
    const fact = value?.text === undefined ? 'was not found' : `is not ${wanted}`;
    this.gaps.push(`kafka.${field}: ${value ? `${value.origin} ${fact}` : 'the trigger does not give it'}`);
    return UNKNOWN;
  }

  #inSecret(field: string, value: Value | undefined) {
    if (value?.secret) return value.secret;
    this.gaps.push(`kafka.${field}: ${value ? `${value.origin} is not in a Secret` : 'the trigger does not give it'}`);
    return { secretName: UNKNOWN, key: undefined };
  }

  /** A switch that cannot be read is taken as on, so that no password is sent in the clear by mistake. */
  #tls(implied: boolean) {
    const [mode, ca, cert, key] = ['tls', 'ca', 'cert', 'key'].map((name) => take(this.#parameters, name));
    if (mode && mode.text === undefined)
      this.gaps.push(`kafka.tls: ${mode.origin} was not found: remove tls if that is not "enable"`);
    if (mode ? /^\s*(disable|false)\s*$/.test(mode.text ?? '') : !implied) return undefined;
    const client = () => {
      const [own, secret] = [this.#inSecret('tls.client', cert), this.#inSecret('tls.client', key)];
      const apart = own.secretName !== secret.secretName;
      if (apart) this.gaps.push('kafka.tls.client: the certificate and its key must be in one Secret');
      return { secretName: apart ? UNKNOWN : own.secretName, certKey: own.key, keyKey: secret.key };
    };
    return { ca: ca && this.#inSecret('tls.ca', ca), client: (cert ?? key) && client() };
  }

  #sasl(mode: Value, encrypted: boolean) {
    const [user, password] = [take(this.#parameters, 'username'), take(this.#parameters, 'password')];
    const provider = take(this.#parameters, 'saslTokenProvider');
    const cause = provider && provider.text?.trim() !== 'bearer' ? provider : mode;
    const mechanism = MECHANISMS.get(cause.text?.trim().replace(/^sasl_/, '') ?? '');
    const oauth = mechanism === 'OAUTHBEARER' ? this.#oauth() : undefined;
    const shows = (!encrypted && (mechanism === 'PLAIN' || oauth)) || oauth?.tokenUrl.startsWith('http:');
    if (shows)
      this.#around.notes.remarks.add(
        'allowCleartext is set, since KEDA too sends this secret without TLS: turn TLS on',
      );
    return {
      mechanism: mechanism ?? this.#gap('sasl.mechanism', cause, 'PLAIN, SCRAM or OAUTHBEARER with client credentials'),
      ...(user?.text !== undefined && !user.secret
        ? { username: user.text.trim() }
        : { usernameFrom: this.#inSecret('sasl.usernameFrom', user) }),
      password: this.#inSecret('sasl.password', password),
      ...oauth,
      allowCleartext: shows ? true : undefined,
    };
  }

  #oauth() {
    const [url, scopes, extensions] = ['oauthTokenEndpointUri', 'scopes', 'oauthExtensions'].map((name) =>
      take(this.#parameters, name),
    );
    const list = (field: string, value: Value | undefined) => {
      if (value && value.text === undefined) this.#gap(`sasl.${field}`, value, 'a list');
      return value?.text?.match(/[^,\s]+/g) ?? undefined;
    };
    const pairs = list('extensions', extensions)?.map((pair) => pair.split(/=(.*)/, 2) as [string, string]);
    // A login or a query may be a secret.
    const [plain] = /^https?:[^@?\s]+$/.exec(url?.text?.trim() ?? '') ?? [];
    return {
      tokenUrl: plain ?? this.#gap('sasl.tokenUrl', url, 'a URL without a login or a query'),
      scope: list('scope', scopes)?.join(' '),
      extensions: pairs && Object.fromEntries(pairs),
    };
  }
}
