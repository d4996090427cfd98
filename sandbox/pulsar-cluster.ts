/** A Pulsar with the parts that a standalone one lacks: two brokers, three bookies and a proxy. */
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { freePort, loopback } from './ports.ts';
import { lastLines, readLog, type ProcessGroup } from './process-group.ts';
import { javaProgram, pulsarClasspath, pulsarProxyClasspath } from './programs/java.ts';
import { toProperties, type Settings } from './properties.ts';
import { adminOf, defaults, jvmFlags, type Pulsar } from './pulsar.ts';
import { Workspace } from './workspace.ts';

type Broker = Pick<Pulsar, 'serviceUrl' | 'adminUrl' | 'admin'>;

export interface PulsarCluster {
  brokers: Broker[];
  proxy: Pick<Pulsar, 'serviceUrl' | 'adminUrl'>;
  /** Kills one of the three bookies, for good. It stays registered. */
  killBookie: () => Promise<unknown>;
  stop: () => Promise<void>;
}

const METADATA_DRIVERS = [
  '-Dbookkeeper.metadata.bookie.drivers=org.apache.pulsar.metadata.bookkeeper.PulsarMetadataBookieDriver',
  '-Dbookkeeper.metadata.client.drivers=org.apache.pulsar.metadata.bookkeeper.PulsarMetadataClientDriver',
];

async function accepts(port: number): Promise<boolean> {
  const socket = connect(port, loopback);
  await once(socket, 'connect').finally(() => socket.destroy());
  return true;
}

interface Server {
  name: string;
  classpath: string;
  /** The main class, and the arguments that come before the file of settings. */
  main: string[];
  settings: Settings;
  port: number;
}

async function startServer(workspace: Workspace, { name, classpath, main, settings, port }: Server) {
  const file = join(workspace.dir, `${name}.conf`);
  await writeFile(file, toProperties(settings));
  const args = [...jvmFlags, ...METADATA_DRIVERS, '-cp', classpath, ...main, file];
  const log = workspace.logFile(name);
  const server = await workspace.start({ file: await javaProgram(), args, log, cwd: workspace.dir });
  await server.ready(`${name} was ready`, () => accepts(port));
  return server;
}

/** Gives the URL of the metadata store. */
async function startZooKeeper(workspace: Workspace, classpath: string): Promise<string> {
  const port = await freePort();
  const settings = {
    clientPortAddress: loopback,
    clientPort: port,
    dataDir: workspace.folder('zookeeper'),
    forceSync: 'no',
    'admin.enableServer': false,
  };
  const main = ['org.apache.zookeeper.server.ZooKeeperServerMain'];
  await startServer(workspace, { name: 'zookeeper', classpath, main, settings, port });
  return `zk:${loopback}:${port}`;
}

/** Registers the cluster, under an address that nothing connects to, and makes its first namespaces. */
async function formatMetadata(workspace: Workspace, classpath: string, metadataUrl: string): Promise<void> {
  const args = [
    ...[...jvmFlags, '-cp', classpath, 'org.apache.pulsar.PulsarClusterMetadataSetup'],
    ...['--cluster', defaults.clusterName, '--web-service-url', 'http://pulsar.invalid:8080'],
    ...['--broker-service-url', 'pulsar://pulsar.invalid:6650'],
    ...['--metadata-store', metadataUrl, '--configuration-metadata-store', metadataUrl],
  ];
  const log = workspace.logFile('format');
  const setup = await workspace.start({ file: await javaProgram(), args, log, cwd: workspace.dir });
  if ((await setup.exited) !== 0) throw new Error(`Pulsar's metadata was not set up:\n${lastLines(readLog(log), 30)}`);
}

async function startBookie(workspace: Workspace, classpath: string, metadataUrl: string): Promise<ProcessGroup> {
  const port = await freePort();
  const name = `bookie-${port}`;
  const settings = {
    ...defaults,
    bookiePort: port,
    metadataServiceUri: `metadata-store:${metadataUrl}`,
    journalDirectories: workspace.folder(name, 'journal'),
    ledgerDirectories: workspace.folder(name, 'ledgers'),
  };
  const main = ['org.apache.bookkeeper.server.Main', '--conf'];
  return startServer(workspace, { name, classpath, main, settings, port });
}

/**
 * Gives a port whose connections reach `port` from the address `from`. On one machine every proxy has the same address,
 * so this stands in for proxies on several hosts.
 */
async function startRelay(workspace: Workspace, port: number, from: string): Promise<number> {
  const relay = createServer((client) => {
    const broker = connect({ host: loopback, port, localAddress: from, noDelay: true });
    pipeline(client.setNoDelay(), broker, client, () => undefined);
  });
  const own = await freePort();
  await once(relay.listen(own, loopback), 'listening');
  workspace.onClose(() => Promise.resolve(void relay.close()));
  return own;
}

async function startProxy(workspace: Workspace, { serviceUrl, adminUrl }: Broker) {
  const [servicePort, webServicePort] = [await freePort(), await freePort()];
  const settings = {
    clusterName: defaults.clusterName,
    bindAddress: loopback,
    advertisedAddress: loopback,
    servicePort,
    webServicePort,
    brokerServiceURL: serviceUrl,
    brokerWebServiceURL: adminUrl,
    brokerProxyAllowedIPAddresses: loopback,
    brokerProxyAllowedTargetPorts: '*',
  };
  const classpath = await pulsarProxyClasspath(await javaProgram());
  const main = ['org.apache.pulsar.proxy.server.ProxyServiceStarter', '--config'];
  await startServer(workspace, { name: 'proxy', classpath, main, settings, port: webServicePort });
  return { serviceUrl: `pulsar://${loopback}:${servicePort}`, adminUrl: `http://${loopback}:${webServicePort}` };
}

/** It sees its clients at `clientAddress`. A standalone broker would not do, since it sends no client on to another. */
async function startBroker(workspace: Workspace, classpath: string, clientAddress: string, config: Settings) {
  const [brokerServicePort, webServicePort] = [await freePort(), await freePort()];
  const serviceUrl = `pulsar://${loopback}:${await startRelay(workspace, brokerServicePort, clientAddress)}`;
  const settings = {
    ...defaults,
    brokerServicePort,
    webServicePort,
    advertisedListeners: `internal:${serviceUrl}`,
    webSocketServiceEnabled: false,
    // A busy machine must not decide where topics go, or move them during a test.
    loadBalancerSheddingEnabled: false,
    loadBalancerBrokerOverloadedThresholdPercentage: 1000,
    // Pulsar's own topics must outlive a bookie too.
    managedLedgerDefaultEnsembleSize: 2,
    managedLedgerDefaultWriteQuorum: 2,
    managedLedgerDefaultAckQuorum: 2,
    ...config,
  };
  const name = `broker-${webServicePort}`;
  const main = ['org.apache.pulsar.PulsarBrokerStarter', '--broker-conf'];
  const server = await startServer(workspace, { name, classpath, main, settings, port: webServicePort });
  const adminUrl = `http://${loopback}:${webServicePort}`;
  const admin = adminOf(adminUrl);
  await server.ready('both brokers had joined', async () => (await admin<string[]>('GET', 'brokers')).length === 2);
  return { serviceUrl, adminUrl, admin };
}

/** `config` is for the brokers. */
export async function startPulsarCluster(config: Settings = {}): Promise<PulsarCluster> {
  const classpath = await pulsarClasspath(await javaProgram());
  const workspace = new Workspace();
  try {
    const metadataStoreUrl = await startZooKeeper(workspace, classpath);
    await formatMetadata(workspace, classpath, metadataStoreUrl);
    const addBookie = () => startBookie(workspace, classpath, metadataStoreUrl);
    const addBroker = (from: string) => startBroker(workspace, classpath, from, { metadataStoreUrl, ...config });
    const [bookie] = await Promise.all([addBookie(), addBookie(), addBookie()]);
    const brokers = await Promise.all([addBroker('127.0.0.2'), addBroker('127.0.0.3')]);
    const proxy = await startProxy(workspace, brokers[0]);
    return { brokers, proxy, killBookie: () => bookie.kill(), stop: () => workspace.close() };
  } catch (error) {
    await workspace.close();
    throw error;
  }
}
