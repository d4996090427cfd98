/** Turns a trigger's address and login into `spec.kafka`. Credentials stay in their Secrets. */
import { SERVER_LIST } from '../../api/address.ts';
import type { SaslSpec } from '../../api/security.ts';
import { take, type Parameters } from './keda.ts';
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

  constructor(parameters: Parameters) {
    this.#parameters = parameters;
  }

  spec(bootstrapServer: string | undefined) {
    const servers = take(this.#parameters, 'bootstrapServers', 'brokerList');
    const mode = take(this.#parameters, 'sasl', 'authMode');
    const tls = this.#tls(mode?.text?.trim().startsWith('sasl_ssl') ?? false);
    const sasl = mode && mode.text?.trim() !== 'none' ? this.#sasl(mode, tls !== undefined) : undefined;
    if (bootstrapServer === undefined && servers?.secret) return { bootstrapServersFrom: servers.secret, tls, sasl };
    const list = bootstrapServer ?? servers?.text?.trim() ?? '';
    const usable = list.length <= 2048 && new RegExp(SERVER_LIST).test(list);
    return { bootstrapServers: usable ? list : this.#gap('bootstrapServers', servers, 'host:port'), tls, sasl };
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
    return {
      mechanism: mechanism ?? this.#gap('sasl.mechanism', cause, 'PLAIN, SCRAM or OAUTHBEARER with client credentials'),
      ...(user?.text !== undefined && !user.secret
        ? { username: user.text.trim() }
        : { usernameFrom: this.#inSecret('sasl.usernameFrom', user) }),
      password: this.#inSecret('sasl.password', password),
      ...oauth,
      // As it has been all along.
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
