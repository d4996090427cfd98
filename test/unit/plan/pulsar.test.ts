/** The decisions that are particular to Pulsar. */
import { pulsarPolicy } from '../../../src/drivers/pulsar/policy/policy.ts';
import { podCredentials } from '../../../src/observe/credentials.ts';
import { planTopicCreation } from '../../../src/plan/topics/create.ts';
import { globalType } from '../../support/manifests.ts';
import { World } from '../../support/model/world.ts';
import { resourceOf } from '../../support/resource.ts';

const urls = { serviceUrl: 'pulsar://pulsar:6650', adminUrl: 'http://pulsar:8080' };

test.each([
  [2, {}, {}, 'TooFewBrokers'],
  [3, {}, {}, '2/2/2'],
  [4, {}, {}, '3/3/2'],
  [3, { replicationFactor: 3 }, {}, '3/3/2'],
  [3, {}, { bookkeeperAckQuorum: '3' }, '3/3/3'],
])('on %i bookies, a new topic with %j and the config %j gets %s', (length, fields, declared, expected) => {
  const observed = { driver: pulsarPolicy, resource: resourceOf({ pulsar: urls }) };
  const cluster = { id: 'c', brokers: Array.from({ length }, (_, id) => ({ id })) };
  const { actions, finding } = planTopicCreation(observed, cluster, { name: 't', ...fields }, declared);
  const config = actions?.[0].topic.config;
  const quorums = config && [config.bookkeeperEnsemble, config.bookkeeperWriteQuorum, config.bookkeeperAckQuorum];
  expect(quorums?.join('/') ?? finding.reason).toBe(expected);
});

test.each([
  [{}, 'InvalidSpec'],
  [{ allowCleartext: true }, undefined],
  [{ serviceUrl: 'pulsar+ssl://pulsar:6651' }, undefined],
])("a stored resource with a token and %j has the fault %s in its pods' files", (fields, reason) => {
  const resource = resourceOf({ pulsar: { ...urls, token: { secretName: 'app' }, ...fields } });
  const credentials = podCredentials(resource.spec, new Map([['app', { data: { token: btoa('t') } }]]));
  expect(pulsarPolicy.clientSetup(resource, globalType('t'), credentials).finding?.reason).toBe(reason);
});

test.each([
  ['two proxies is ours', '10.0.0.7', true],
  ["our pod's address and another hides a foreign member", '10.1.1.1', false],
])('the one member, seen at %s', async (_what, host, ordered) => {
  const world = new World();
  world.apply({ topics: [{ name: 't' }], eventTypes: [globalType('t', { groupId: 'g' })] });
  await world.settle();
  const [pod] = world.kube.pods;
  const containerStatuses = [{ name: 'consumer', restartCount: 0, state: { running: {} } }];
  world.kube.pods = [{ ...pod, status: { ...pod.status, containerStatuses, podIP: '10.1.1.1', hostIP: '10.0.0.1' } }];
  world.refresh('pods');
  const member = { id: 'm', instanceId: 'app', clientId: 'app', groupId: 'g', topics: ['t'], assignment: [] };
  world.kafka.members = [{ ...member, host, otherHosts: ['10.0.0.8'] }];
  await world.reconcile();
  expect(world.holds('Ordered')).toBe(ordered);
});
