/** Decides where a request, and so the operator's login, may follow a redirect. */
import QuickLRU from 'quick-lru';
import { z } from 'zod';
import { canonicalHost } from '../../../net/canonical-host.ts';
import type { Reply } from '../../../net/http.ts';

export const MOST_REDIRECTS = 5;
/** A broker's address may pass to another pod, so it is trusted only for this long before the cluster is asked again. */
const TRUST_MS = 60_000;
/** A broker adds this when it sends a request on within its cluster, and not when it sends it to a peer cluster. */
const WITHIN_CLUSTER = 'authoritative';

const brokerIds = z.array(z.string());
const owner = z.object({ httpUrl: z.string().nullish(), httpUrlTls: z.string().nullish() });

function parsed<T>({ status, body }: Reply, schema: z.ZodType<T>): T | undefined {
  try {
    return status === 200 ? schema.parse(JSON.parse(body.toString())) : undefined;
  } catch {
    return undefined;
  }
}

/** A broker may escape other characters than the operator did. */
const unescaped = (segment: string) =>
  segment.replace(/%([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));

function requestOf(path: string, query: URLSearchParams): string {
  const parameters = [...query].filter(([name]) => name !== WITHIN_CLUSTER).sort();
  return JSON.stringify([path.split('/').map(unescaped), parameters]);
}

const plainHost = (host: string) => canonicalHost(host.toLowerCase().replace(/\.$/, ''));

/** A broker's id has its port for HTTP. Over HTTPS the port is another, and the certificate proves the host. */
function isListed(ids: string[], { protocol, hostname, port }: URL): boolean {
  return ids.some((id) => {
    const [, listedHost = '', listedPort] = /^(.*):(\d+)$/.exec(id) ?? [];
    return plainHost(listedHost) === plainHost(hostname) && (protocol === 'https:' || listedPort === (port || '80'));
  });
}

export class Redirects {
  /** What `adminUrl` names, with a final slash. */
  readonly #root: URL;
  readonly #get: (url: URL) => Promise<Reply>;
  readonly #brokers = new QuickLRU<string, true>({ maxSize: 1000, maxAge: TRUST_MS });

  /** `get` makes one request, and follows nothing. */
  constructor(root: URL, get: (url: URL) => Promise<Reply>) {
    this.#root = root;
    this.#get = get;
  }

  /** Where a redirect leads, if it asks for the same request and is no less secure. */
  targetOf(from: URL, { headers }: Reply): URL | undefined {
    const to = URL.parse(headers.location ?? '', from.href);
    if (!to || to.username || to.password || ![from.protocol, 'https:'].includes(to.protocol)) return undefined;
    // An ingress may serve the API below a prefix, which the brokers know nothing of.
    const { pathname: prefix } = this.#root;
    const paths = [
      from.pathname,
      ...(from.pathname.startsWith(prefix) ? [from.pathname.slice(prefix.length - 1)] : []),
    ];
    const asked = requestOf(to.pathname, to.searchParams);
    return paths.some((path) => requestOf(path, from.searchParams) === asked) ? to : undefined;
  }

  /**
   * Whether the cluster at `adminUrl` names this server as one of its brokers. Only a superuser may list them, but any
   * role that may use a topic may look up its owner. `path` is that of the redirected call.
   */
  async leadsToBroker(target: URL, path: string): Promise<boolean> {
    if (this.#isKnown(target)) return true;
    const listed = parsed(await this.#get(new URL('admin/v2/brokers', this.#root)), brokerIds);
    if (listed && isListed(listed, target)) this.#brokers.set(target.origin, true);

    // The owner of the first partition answers for the policies of a partitioned topic.
    const topic = /^persistent(\/[^/?]+){3}/.exec(path)?.[0];
    for (const name of topic ? [topic, `${topic}-partition-0`] : [])
      if (!this.#isKnown(target)) await this.#lookUp(name, listed);
    return this.#isKnown(target);
  }

  #isKnown({ origin }: URL): boolean {
    return origin === this.#root.origin || this.#brokers.has(origin);
  }

  /** The lookup of a topic that has no owner yet goes by way of the leader to the broker that the leader chooses. */
  async #lookUp(topic: string, listed: string[] | undefined): Promise<void> {
    let url = new URL(`lookup/v2/topic/${topic}`, this.#root);
    for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
      const reply = await this.#get(url);
      const { httpUrl, httpUrlTls } = parsed(reply, owner) ?? {};
      for (const address of [httpUrl, httpUrlTls]) {
        const origin = URL.parse(address ?? '')?.origin;
        if (origin) this.#brokers.set(origin, true);
      }
      const next = reply.status === 307 ? this.targetOf(url, reply) : undefined;
      if (!next?.searchParams.has(WITHIN_CLUSTER) || (listed && !isListed(listed, next))) return;
      this.#brokers.set(next.origin, true);
      url = next;
    }
  }
}
