import { readFileSync } from 'node:fs';
import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { ExecAuth } from '@kubernetes/client-node/dist/exec_auth.js';
import type { Access } from './kubeconfig.ts';

export type Proof = Omit<RequestOptions, 'headers'> & { headers: OutgoingHttpHeaders };

/**
 * What each request needs to trust the server and to be trusted by it.
 * Files are read every time, so a rotated token or certificate is used at once.
 */
export class Credentials {
  readonly #access: Access;
  #plugin = new ExecAuth();
  #pluginRun: Promise<Proof> | undefined;

  constructor(access: Access) {
    this.#access = access;
  }

  async current(): Promise<Proof> {
    const { cluster, user } = this.#access;
    const token = user.tokenFile ? readFileSync(user.tokenFile, 'utf8').trim() : user.token;
    const fromPlugin = user.exec ? await this.#askPlugin() : undefined;
    return {
      ca: pem(cluster['certificate-authority-data'], cluster['certificate-authority']),
      cert: pem(user['client-certificate-data'], user['client-certificate']),
      key: pem(user['client-key-data'], user['client-key']),
      rejectUnauthorized: cluster['insecure-skip-tls-verify'] !== true,
      ...(cluster['tls-server-name'] && { servername: cluster['tls-server-name'] }),
      ...fromPlugin,
      headers: {
        ...fromPlugin?.headers,
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(user.as && { 'Impersonate-User': user.as }),
        ...(user['as-groups'] && { 'Impersonate-Group': user['as-groups'] }),
      },
    };
  }

  /** Forgets what the exec plugin gave, so that the next request runs it again. */
  refresh(): void {
    this.#plugin = new ExecAuth();
    this.#pluginRun = undefined;
  }

  /** ExecAuth keeps a credential until it expires. Requests that find none share one run. */
  #askPlugin(): Promise<Proof> {
    const proof: Proof = { headers: {} };
    this.#pluginRun ??= this.#plugin
      .applyAuthentication({ name: 'current', exec: this.#access.user.exec }, proof)
      .then(() => proof)
      .finally(() => (this.#pluginRun = undefined));
    return this.#pluginRun;
  }
}

function pem(base64: string | undefined, file: string | undefined): string | undefined {
  if (base64) return Buffer.from(base64, 'base64').toString();
  return file === undefined ? undefined : readFileSync(file, 'utf8');
}
