/**
 * Decides which redirects the Pulsar client may follow. A request carries the operator's credentials, so it follows a
 * redirect only to a broker of the same cluster.
 */
import QuickLRU from 'quick-lru';
import { z } from 'zod';
import { canonicalHost } from '../../../net/canonical-host.ts';
import type { HttpResponse } from '../../../net/http.ts';

export const MAX_REDIRECTS = 5;
/**
 * A broker's address may pass to another pod, so it is trusted only for this long before the cluster is asked again.
 */
const TRUSTED_FOR_MS = 60_000;
const MAX_TRUSTED_ORIGINS = 1000;
/**
 * A broker adds this query parameter when it redirects within its cluster, but not when it redirects to a peer cluster.
 */
const WITHIN_CLUSTER = 'authoritative';

const brokerIds = z.array(z.string());
const topicOwner = z.object({ httpUrl: z.string().nullish(), httpUrlTls: z.string().nullish() });

function parseBody<T>({ status, body }: HttpResponse, schema: z.ZodType<T>): T | undefined {
  try {
    return status === 200 ? schema.parse(JSON.parse(body.toString())) : undefined;
  } catch {
    return undefined;
  }
}

/** Paths are compared unescaped, because a broker may escape different characters than the operator did. */
const unescaped = (segment: string) =>
  segment.replace(/%([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));

function canonicalRequest(path: string, query: URLSearchParams): string {
  const parameters = [...query].filter(([name]) => name !== WITHIN_CLUSTER).sort();
  return JSON.stringify([path.split('/').map(unescaped), parameters]);
}

const normalizeHost = (host: string) => canonicalHost(host.toLowerCase().replace(/\.$/, ''));

/**
 * A broker's id contains its HTTP port. HTTPS uses another port, so there only the host is compared, which the
 * certificate proves.
 */
function isListed(ids: string[], { protocol, hostname, port }: URL): boolean {
  return ids.some((id) => {
    const [, listedHost = '', listedPort] = /^(.*):(\d+)$/.exec(id) ?? [];
    return (
      normalizeHost(listedHost) === normalizeHost(hostname) && (protocol === 'https:' || listedPort === (port || '80'))
    );
  });
}

export class RedirectGuard {
  /** The URL in `adminUrl`, with a trailing slash. */
  readonly #root: URL;
  readonly #get: (url: URL) => Promise<HttpResponse>;
  readonly #trustedOrigins = new QuickLRU<string, true>({ maxSize: MAX_TRUSTED_ORIGINS, maxAge: TRUSTED_FOR_MS });

  /** `get` must make a single request and follow no redirect. */
  constructor(root: URL, get: (url: URL) => Promise<HttpResponse>) {
    this.#root = root;
    this.#get = get;
  }

  /** Returns the target of a redirect, provided that it is the same request and no less secure. */
  targetOf(from: URL, { headers }: HttpResponse): URL | undefined {
    const to = URL.parse(headers.location ?? '', from.href);
    if (!to || to.username || to.password || ![from.protocol, 'https:'].includes(to.protocol)) return undefined;
    // An ingress may serve the API below a prefix, which the brokers know nothing of.
    const { pathname: prefix } = this.#root;
    const paths = [from.pathname];
    if (from.pathname.startsWith(prefix)) paths.push(from.pathname.slice(prefix.length - 1));
    const asked = canonicalRequest(to.pathname, to.searchParams);
    return paths.some((path) => canonicalRequest(path, from.searchParams) === asked) ? to : undefined;
  }

  /**
   * Whether the cluster at `adminUrl` names this server as one of its brokers. Only a superuser may list the brokers,
   * but any role that may use a topic may look up its owner. `path` is the path of the redirected call.
   */
  async leadsToBroker(target: URL, path: string): Promise<boolean> {
    if (this.#isTrusted(target)) return true;
    const listed = parseBody(await this.#get(new URL('admin/v2/brokers', this.#root)), brokerIds);
    if (listed && isListed(listed, target)) this.#trustedOrigins.set(target.origin, true);

    // The owner of the first partition answers for the policies of a partitioned topic.
    const topic = /^persistent(\/[^/?]+){3}/.exec(path)?.[0];
    const namesToLookUp = topic ? [topic, `${topic}-partition-0`] : [];
    for (const name of namesToLookUp) {
      if (!this.#isTrusted(target)) await this.#trustOwnerOf(name, listed);
    }
    return this.#isTrusted(target);
  }

  #isTrusted({ origin }: URL): boolean {
    return origin === this.#root.origin || this.#trustedOrigins.has(origin);
  }

  /**
   * Looks up a topic's owner and trusts it. If the topic has no owner yet, the lookup is redirected to the leader
   * broker, and from there to the broker that the leader chooses.
   */
  async #trustOwnerOf(topic: string, listed: string[] | undefined): Promise<void> {
    let url = new URL(`lookup/v2/topic/${topic}`, this.#root);
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const response = await this.#get(url);
      const { httpUrl, httpUrlTls } = parseBody(response, topicOwner) ?? {};
      for (const address of [httpUrl, httpUrlTls]) {
        const origin = URL.parse(address ?? '')?.origin;
        if (origin) this.#trustedOrigins.set(origin, true);
      }
      const next = response.status === 307 ? this.targetOf(url, response) : undefined;
      if (!next?.searchParams.has(WITHIN_CLUSTER) || (listed && !isListed(listed, next))) return;
      this.#trustedOrigins.set(next.origin, true);
      url = next;
    }
  }
}
