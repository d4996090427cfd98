import { groupIdOf, type Resource } from '../../../api/resource.ts';
import type { Credentials } from '../../../api/security.ts';
import type { Ordering } from '../../../api/spec.ts';
import type { ClientSetup, DriverPolicy } from '../../../model/driver-policy.ts';
import { stalled, type Checked } from '../../../model/finding.ts';
import { certificateFiles, CONFIG_DIR } from '../../../plan/children/client-files.ts';
import {
  configKeys,
  configure,
  defaultReplicas,
  faultOf,
  finalConfig,
  replicate,
  topicDefaults,
} from './topic-policies.ts';

const SUBSCRIPTION_TYPES: Record<Ordering, string> = { Global: 'Exclusive', PerKey: 'Key_Shared', None: 'Shared' };
const AUTH = 'org.apache.pulsar.client.impl.auth';

/** `client.conf` is what Pulsar's own tools read. It names the files that hold secrets. */
function clientSetup({ spec }: Resource, credentials: Checked<Credentials>): Checked<ClientSetup> {
  if (credentials.finding) return credentials;
  const { tls, token } = credentials.value;
  // The API server refuses this, but only in a resource whose `pulsar` is new or has changed.
  if (token !== undefined && !spec.pulsar?.serviceUrl.startsWith('pulsar+ssl:') && !spec.pulsar?.allowCleartext) {
    const message =
      'pulsar:// would show the token to the network, so the pods stay as they are: write pulsar+ssl:// in pulsar.serviceUrl, or set pulsar.allowCleartext to true';
    return { finding: stalled('InvalidSpec', message) };
  }
  const settings = {
    brokerServiceUrl: spec.pulsar?.serviceUrl,
    tlsEnableHostnameVerification: true,
    ...(tls?.ca !== undefined && { tlsTrustCertsFilePath: `${CONFIG_DIR}/ca.crt` }),
    ...(tls?.client && {
      tlsCertificateFilePath: `${CONFIG_DIR}/tls.crt`,
      tlsKeyFilePath: `${CONFIG_DIR}/tls.key`,
      authPlugin: `${AUTH}.AuthenticationTls`,
      authParams: `tlsCertFile:${CONFIG_DIR}/tls.crt,tlsKeyFile:${CONFIG_DIR}/tls.key`,
    }),
    ...(token !== undefined && { authPlugin: `${AUTH}.AuthenticationToken`, authParams: `file://${CONFIG_DIR}/token` }),
  };
  const open = {
    'client.conf': Object.entries(settings)
      .map((entry) => `${entry.join('=')}\n`)
      .join(''),
  };
  const secrets = { ...certificateFiles(credentials.value), ...(token !== undefined && { token }) };
  return { value: { open, complete: Object.keys(secrets).length > 0 ? { ...open, ...secrets } : undefined } };
}

export const pulsarPolicy: DriverPolicy<'Subscriptions'> = {
  model: 'Subscriptions',
  needsReassignments: () => false,
  replicaHost: 'bookie',
  readsCommitted: () => true,
  // Its clients differ in their default hash.
  partitionOf: () => undefined,
  variables: (resource, eventType) => ({
    OCG_SERVICE_URL: resource.spec.pulsar?.serviceUrl ?? '',
    OCG_SUBSCRIPTION: groupIdOf(resource, eventType),
    OCG_SUBSCRIPTION_TYPE: SUBSCRIPTION_TYPES[eventType.ordering],
  }),
  clientSetup: (resource, _, credentials) => clientSetup(resource, credentials),
  configKeys,
  // Consumers read the compacted view only if they ask for it.
  isCompacted: (config) => Number(config.compactionThreshold) > 0,
  // Its retention applies only to what has been acknowledged. A time to live, in seconds, drops what has not.
  retentionKeys: ['messageTTL'],
  retentionOf: ({ messageTTL }) => ({
    ms: Number(messageTTL) > 0 ? 1000 * Number(messageTTL) : Infinity,
    bytes: Infinity,
    compacts: false,
  }),
  defaultReplicas,
  topicDefaults,
  replicaHostsFor: (declared, replicas) => Math.max(replicas, Number(declared.bookkeeperEnsemble) || 0),
  faultOf,
  replicate,
  configure,
  finalConfig,
};
