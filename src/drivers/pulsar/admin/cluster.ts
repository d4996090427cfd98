/** Identifies a Pulsar cluster and counts its live bookies. Only a superuser may make these requests. */
import { hash } from 'node:crypto';
import { z } from 'zod';
import type { AddressRule } from '../../../api/allowed-addresses.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { ClusterFacts } from '../../../model/broker-facts.ts';
import { isKind } from '../../../net/retry.ts';
import { liveBookieCounter } from './bookies.ts';
import type { AdminApi } from './http.ts';

const ID_CACHE_MS = 600_000;
const action = 'describe the cluster';
const bookieList = z.object({ bookies: z.array(z.object({ bookieId: z.string() })) });
const clusterIdOf = (...parts: unknown[]) => `pulsar-${hash('sha256', JSON.stringify(parts)).slice(0, 16)}`;

export const runtimeConfig = (api: AdminApi) =>
  api.json({ path: 'brokers/configuration/runtime', action }, z.record(z.string(), z.string()));

export function clusterReader(api: AdminApi, url: string, allows: AddressRule): () => Promise<ClusterFacts> {
  const countLive = liveBookieCounter(allows);
  let cached: { id: string; until: number } | undefined;

  /** Pulsar has no cluster id, and most clusters are named "pulsar", so the id includes the registered service URL. */
  async function identify(): Promise<string> {
    if (cached && performance.now() < cached.until) return cached.id;
    const { clusterName = '' } = await runtimeConfig(api);
    const registered = z.object({ serviceUrl: z.string().optional(), serviceUrlTls: z.string().optional() });
    const { serviceUrl, serviceUrlTls } = await api.json(
      { path: `clusters/${encodeURIComponent(clusterName)}`, action },
      registered,
    );
    cached = { id: clusterIdOf(clusterName, serviceUrl || serviceUrlTls), until: performance.now() + ID_CACHE_MS };
    return cached.id;
  }

  return async () => {
    try {
      const { bookies } = await api.json({ path: 'bookies/all', action }, bookieList);
      if (bookies.length === 0)
        throw new BrokerError('Unavailable', 'Pulsar lists no bookie: wait, and check them if it lasts');
      const length = await countLive(bookies.map(({ bookieId }) => bookieId));
      return { id: await identify(), idVaries: true, brokers: Array.from({ length }, (_, id) => ({ id })) };
    } catch (error) {
      if (!isKind(error, 'Denied')) throw error;
      // Any role may list the clusters, so this request fails for an invalid token but not for one with fewer rights.
      await api.json({ path: 'clusters', action }, z.array(z.string()));
      const message =
        'cannot count the bookies, so cannot set replication: give the operator a superuser in pulsar.admin';
      return { id: clusterIdOf(new URL(url).host), idVaries: true, brokers: [], hidden: { kind: 'Denied', message } };
    }
  };
}
