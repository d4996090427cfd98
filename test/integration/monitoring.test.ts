import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { parseAllDocuments, stringify } from 'yaml';
import { chart, operatorNamespace } from '../../sandbox/chart.ts';
import { freePort } from '../../sandbox/ports.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { Workspace } from '../../sandbox/workspace.ts';
import { addPartitions } from '../support/kafka.ts';
import { globalType, kafkajsConsumer, perKeyType, podOf, pythonConsumer } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

const workspace = new Workspace();
const file = (name) => join(workspace.dir, name);
let bin, rendered, url;

async function query(expr) {
  const { data, error } = await (
    await fetch(`${url}/api/v1/query`, { method: 'POST', body: new URLSearchParams({ query: expr }) })
  ).json();
  if (error) throw new Error(`${expr}: ${error}`);
  return data.result;
}

beforeAll(async () => {
  bin = await sandbox.programs.prometheus();
  const enabled = ['serviceMonitor', 'prometheusRule', 'grafanaDashboard'].map((it) => `--set=${it}.enabled=true`);
  const { stdout } = await sandbox.helm(['template', 'ocg', chart, '-n', operatorNamespace, ...enabled]);
  rendered = Object.fromEntries(parseAllDocuments(stdout).map((document) => [document.get('kind'), document.toJS()]));
  writeFileSync(file('alerts.yaml'), stringify(rendered.PrometheusRule.spec));

  // As the Prometheus Operator would configure it, with the target's own namespace as a label.
  const job = {
    job_name: 'operator',
    honor_labels: rendered.ServiceMonitor.spec.endpoints[0].honorLabels,
    static_configs: [{ targets: [new URL(sandbox.operator.url).host], labels: { namespace: operatorNamespace } }],
  };
  const config = {
    global: { scrape_interval: '1s', evaluation_interval: '1s' },
    rule_files: ['alerts.yaml'],
    scrape_configs: [job],
  };
  writeFileSync(file('prometheus.yaml'), stringify(config));
  url = `http://127.0.0.1:${await freePort()}`;
  const args = [
    `--config.file=${file('prometheus.yaml')}`,
    `--storage.tsdb.path=${file('data')}`,
    `--web.listen-address=${new URL(url).host}`,
  ];
  const server = await workspace.start({ file: join(bin, 'prometheus'), args, log: workspace.logFile('prometheus') });
  await server.ready('Prometheus was ready', () => query('up'));
});
afterAll(() => workspace.close());

test('the alerts pass promtool', async () => {
  copyFileSync('test/support/alerts.test.yaml', file('tests.yaml'));
  expect((await execa(join(bin, 'promtool'), ['test', 'rules', file('tests.yaml')])).stdout).toContain('SUCCESS');
});

test.each(['https://example.com/docs', 'https://example.com/docs/'])(
  'each alert links to its runbook under %s',
  async (base) => {
    const values = ['--set=prometheusRule.enabled=true', `--set=prometheusRule.runbookBaseUrl=${base}`];
    const { stdout } = await sandbox.helm(['template', 'ocg', chart, '-n', operatorNamespace, ...values]);
    const rule = parseAllDocuments(stdout).find((document) => document.get('kind') === 'PrometheusRule');
    const linksOf = ({ spec }) => spec.groups[0].rules.map(({ annotations }) => annotations.runbook_url);
    expect(linksOf(rule.toJS())).toEqual(linksOf(rendered.PrometheusRule).map((path) => `https://example.com/${path}`));
  },
);

test('the ServiceMonitor selects the Service and its port', () => {
  const { Service, ServiceMonitor } = rendered;
  // Argo CD's label tracking overwrites the instance with the name of the Application.
  const labels = { ...Service.metadata.labels, 'app.kubernetes.io/instance': 'another' };
  expect(labels).toMatchObject(ServiceMonitor.spec.selector.matchLabels);
  expect(Service.spec.ports[0].name).toBe(ServiceMonitor.spec.endpoints[0].port);
});

sceneTest(
  'every query of the dashboard finds data, alerts see the real series, and those go with their resource',
  async (scene) => {
    await scene.apply({
      topics: [{ name: scene.topic, partitions: 2 }],
      eventTypes: [perKeyType(scene.topic)],
      template: kafkajsConsumer(10),
    });
    await scene.ready();
    const { panels, templating } = JSON.parse(Object.values(rendered.ConfigMap.data)[0]);
    const queries = [
      ...panels.flatMap(({ targets }) => targets.map(({ expr }) => expr)),
      ...templating.list.flatMap(({ query }) => /^label_values\((.*), \w+\)$/.exec(query)?.[1] ?? []),
    ].map((expr) =>
      expr.replaceAll('$namespace', scene.namespace).replaceAll('$name', '.*').replaceAll('$__rate_interval', '1m'),
    );
    expect(queries.length).toBeGreaterThan(panels.length);
    await eventually(
      async () => {
        await scene.send(Array.from({ length: 100 }, (_, index) => ({ key: String(index), value: '' })));
        for (const expr of queries) expect([expr, await query(expr)]).not.toEqual([expr, []]);
      },
      { timeoutMs: 90_000 },
    );

    await addPartitions(scene.topic, 3);
    const alerts = async () =>
      (await query(`ALERTS{namespace=~"${scene.namespace}|${operatorNamespace}|"}`))
        .map(({ metric }) => metric.alertname)
        .sort();
    await eventually(async () =>
      expect(await alerts()).toEqual([
        'OrderedConsumerNotReady',
        'OrderedConsumerOrderBroken',
        'OrderedConsumerStalled',
      ]),
    );
    await scene.delete();
    await eventually(async () =>
      expect(await query(`{__name__=~"ocg_.*", namespace="${scene.namespace}"}`)).toEqual([]),
    );
  },
);

sceneTest(
  'a Global consumer that is late, and then down, shows in status, the plugin and the alerts',
  async (scene) => {
    const spec = (template) => ({
      topics: [{ name: scene.topic }],
      eventTypes: [
        globalType(scene.topic, { scaling: { targetLag: '2s' } }),
        globalType(scene.topic, { name: 'untargeted' }),
      ],
      clientConfig: { librdkafka: { 'auto.commit.interval.ms': 500 } },
      template,
    });
    const inScene = `namespace="${scene.namespace}"`;
    const targets = async () => {
      const series = await query(`ocg_target_lag_seconds{${inScene}}`);
      return Object.fromEntries(series.map(({ metric, value }) => [metric.event_type, Number(value[1])]));
    };
    const isPending = (labels) =>
      eventually(async () => expect(await query(`ALERTS{${inScene}, ${labels}}`)).toHaveLength(1), PATIENT);

    await scene.apply(spec(await pythonConsumer(200)));
    await scene.eventType('login', { reason: 'Active' });
    await eventually(async () => expect(await targets()).toEqual({ login: 2, untargeted: 30 }));

    await scene.send(Array.from({ length: 1000 }, () => ({ value: 'x' })));
    await scene.eventType('login', { reason: 'AtMaximum', message: expect.stringMatching(/allows only one pod/) });
    await isPending('alertname="OrderedConsumerLagOverTarget", event_type="login"');
    expect(await scene.ocg(['status'])).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/Ready=True[^]*! event type login is AtMaximum/),
    });

    await scene.apply(spec(podOf({ command: ['false'] })));
    await scene.notReady('CrashLoop');
    await isPending('alertname="OrderedConsumerNotReady"');
  },
);
