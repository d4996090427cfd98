/**
 * Works out the retention policy to write for a Pulsar topic. A wrong policy deletes data, so no decision here relies
 * on a single response.
 */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { MINIMUM_RETENTION_PREFIX } from '../../../api/brokers/pulsar.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import { waitUntilVisible } from '../../../net/retry.ts';
import type { AdminApi } from './http.ts';
import { readAtLevel, readEffective } from './policy-levels.ts';
import { topicPath } from './topics.ts';

const UNLIMITED = -1;
/**
 * If a broker shows this policy, it has loaded the topic's policies. The operator turns off deletion while inactive for
 * every topic anyway, so it is free to set this one.
 */
const CANARY_POLICY = 'inactiveTopicPolicies';

const retention = z.object({ retentionTimeInMinutes: z.number(), retentionSizeInMB: z.number() });
const fields = z.record(z.string(), z.unknown());
type RetentionPolicy = z.output<typeof retention>;

const showsCanary = async (api: AdminApi, topic: string) =>
  (await readAtLevel('local', api, topic, CANARY_POLICY, fields)) !== undefined;

async function ensureCanary(api: AdminApi, topic: string): Promise<void> {
  if (await showsCanary(api, topic)) return;
  const body = { ...(await readEffective(api, topic, CANARY_POLICY, fields)), deleteWhileInactive: false };
  await api.send({
    method: 'POST',
    path: `${topicPath(topic)}/${CANARY_POLICY}`,
    action: `set ${CANARY_POLICY} of topic "${topic}"`,
    body,
  });
  await waitUntilVisible(() => showsCanary(api, topic));
}

/**
 * A broker that is starting or stopping responds as if no topic had a policy, and reports the namespace's or its own
 * default as the effective one. So the retention counts as known only if two reads agree, and the broker shows the
 * canary policy both before and after them.
 */
async function confirmedRetention(api: AdminApi, topic: string): Promise<RetentionPolicy> {
  await ensureCanary(api, topic);
  const shownBefore = await showsCanary(api, topic);
  const first = await readEffective(api, topic, 'retention', retention);
  const second = await readEffective(api, topic, 'retention', retention);
  if (shownBefore && first && isDeepStrictEqual(first, second) && (await showsCanary(api, topic))) return first;
  throw new BrokerError(
    'Unavailable',
    `cannot tell the retention of topic "${topic}", so it stays as it is: wait, and see the brokers' log if it lasts`,
  );
}

/** Whether the policy retains messages for this long. A size of 0 retains nothing, whatever the time. */
const keepsFor = ({ retentionTimeInMinutes: time, retentionSizeInMB: size }: RetentionPolicy, minutes: number) =>
  size !== 0 && (time === UNLIMITED || time >= minutes);

/**
 * Returns the whole policy with these changes applied, or `undefined` if they only ask for a minimum time that the
 * topic already meets.
 */
export async function retentionAfter(
  api: AdminApi,
  topic: string,
  { retentionTimeInMinutes: time, retentionSizeInMB: size }: Record<string, string | null | undefined>,
): Promise<RetentionPolicy | undefined> {
  const isMinimum = time?.startsWith(MINIMUM_RETENTION_PREFIX);
  if (time && size && !isMinimum) return { retentionTimeInMinutes: Number(time), retentionSizeInMB: Number(size) };
  const current = await confirmedRetention(api, topic);
  const minutes = Number(time?.replace(MINIMUM_RETENTION_PREFIX, '') ?? current.retentionTimeInMinutes);
  if (isMinimum && keepsFor(current, minutes)) return undefined;
  return { retentionTimeInMinutes: minutes, retentionSizeInMB: Number(size ?? current.retentionSizeInMB) };
}
