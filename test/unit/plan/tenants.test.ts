import { Tenancy } from '../../../src/api/tenancy.ts';
import { drivers } from '../../../src/drivers/index.ts';
import { namespacedGroupOf, trustedClaimants } from '../../../src/plan/group/claimants.ts';
import { readSettings } from '../../../src/plan/settings.ts';
import { blockIfNotOwned } from '../../../src/plan/topics/ownership.ts';
import { resourceOf } from '../../support/resource.ts';

describe('a change of a topic that the resource did not create', () => {
  function reasonFor(before, after, { driver = drivers.kafka, kafka, isOpen, stored, servers = 'kafka:9092' } = {}) {
    const resource = {
      ...resourceOf({ kafka: { bootstrapServers: 'kafka:9092', ...kafka } }),
      status: { servers, topics: [{ name: 't', ...stored }] },
    };
    const inquiries = { ask: () => ({ known: true, value: isOpen }) };
    const config = Object.fromEntries(Object.entries(before).map(([key, value]) => [key, { value }]));
    const subject = {
      observed: { resource, driver, inquiries, isTrusted: false, reconcileState: { createdTopics: new Map() } },
      topic: { name: 't' },
      actual: { id: 'one', config: { known: true, value: config } },
    };
    return blockIfNotOwned(subject, { actions: [{ do: 'Configure', topic: 't', changes: after }] }).finding?.reason;
  }

  test.each([
    ['retention.ms', '-1', '999999999', true],
    ['retention.ms', '1000', '-1', false],
    ['retention.ms', '1000', '+999', true],
    ['retention.ms', '1000', '2000', false],
    ['delete.retention.ms', '1000', '0', true],
    ['min.compaction.lag.ms', '1000', '0', true],
    ['min.insync.replicas', '2', '1', true],
    ['cleanup.policy', 'compact', 'delete', true],
    ['cleanup.policy', 'compact,delete', 'compact', false],
    ['unclean.leader.election.enable', 'false', 'TRUE', true],
    ['remote.storage.enable', 'true', 'false', true],
    ['segment.bytes', '1000', '500', false],
    ['retention.ms', '1000', 'at least 1', true],
  ])('on Kafka, %s from %s to %s is blocked: %s', (key, before, after, isBlocked) => {
    expect(reasonFor({ [key]: before }, { [key]: after })).toBe(isBlocked ? 'TopicNotOwned' : undefined);
  });

  test.each([
    ['retentionTimeInMinutes', '0', '10080', false],
    ['retentionTimeInMinutes', '0', 'at least 10080', false],
    ['retentionTimeInMinutes', '-1', '10080', true],
    ['bookkeeperAckQuorum', '2', '1', true],
    ['retentionSizeInMB', '-1', '1', true],
    ['messageTTL', '0', '60', true],
    ['messageTTL', '60', '0', false],
    ['deleteWhileInactive', 'false', 'true', true],
  ])('on Pulsar, %s from %s to %s is blocked: %s', (key, before, after, isBlocked) => {
    const reason = reasonFor({ [key]: before }, { [key]: after }, { driver: drivers.pulsar });
    expect(reason).toBe(isBlocked ? 'TopicNotOwned' : undefined);
  });

  const certificate = { tls: { client: { secretName: 'any' } } };
  test.each([
    ['a SASL login', { kafka: { sasl: { mechanism: 'PLAIN', password: { secretName: 'any' } } } }, undefined],
    ['a certificate that the broker demands', { kafka: certificate, isOpen: false }, undefined],
    ['a certificate that it does not need', { kafka: certificate, isOpen: true }, 'TopicNotOwned'],
    ['its creation', { stored: { createdId: 'one' } }, undefined],
    ['the creation of a former topic', { stored: { createdId: 'old' } }, 'TopicNotOwned'],
    ['its creation at another address', { stored: { createdId: 'one' }, servers: 'theirs:9092' }, 'TopicNotOwned'],
  ])('with %s', (_right, circumstances, reason) => {
    expect(reasonFor({ 'retention.ms': '-1' }, { 'retention.ms': '1' }, circumstances)).toBe(reason);
  });
});

test('a claim from another namespace counts only if the operator put it there, or it runs on a silent node', () => {
  const claim = JSON.stringify({ cluster: 'c', group: 'g', topics: ['t'], alone: true });
  const podIn = (namespace, phase, nodeName) => ({
    kind: 'Pod',
    metadata: { namespace, annotations: { 'orderedconsumers.io/reads': claim } },
    spec: { nodeName },
    status: { phase },
  });
  const counting = [podIn('ours', 'Pending'), podIn('former', 'Running'), podIn('lost', 'Running', 'silent')];
  const forged = [podIn('tenant', 'Running', 'alive'), podIn('tenant', 'Pending', 'silent')];
  const observed = {
    resource: { metadata: { namespace: 'ours' } },
    reconcileState: { trustedClaims: new Set([namespacedGroupOf(podIn('former'))]) },
    silentNodes: new Map([['silent', 0]]),
  };
  expect(trustedClaimants([...counting, ...forged], observed)).toEqual(counting);
});

test('the most specific list of addresses counts for a namespace', () => {
  const addressesByNamespace = { 'team-*': ['all.svc'], 'team-a*': ['some.svc'], 'team-a': ['one.svc'] };
  const tenancy = new Tenancy({ trusted: ['team-a*'], addresses: 'rest.svc', addressesByNamespace });
  const allowedIn = (namespace) =>
    ['all.svc', 'some.svc', 'one.svc', 'rest.svc'].filter((host) =>
      tenancy.addressesOf(namespace).allows({ host, port: 9092 }, '10.0.0.1'),
    );
  expect(['team-b', 'team-ab', 'team-a', 'other'].flatMap(allowedIn)).toEqual([
    'all.svc',
    'some.svc',
    'one.svc',
    'rest.svc',
  ]);
  expect([tenancy.trusts('team-ab'), tenancy.trusts('team-b')]).toEqual([true, false]);
});

test.each([
  ['6.048e+08', '604800000'],
  ['1e+06', '1000000'],
  ['9.223372036854776e+18', '9223372036854775807'],
  ['1e3', '1e3'],
])('%s in config is read as %s', (given, read) => {
  expect(readSettings('config', { key: given }).value).toEqual({ key: read });
});
