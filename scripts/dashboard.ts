/** The Grafana dashboard. */
const chosen = 'namespace=~"$namespace", name=~"$name"';
const datasource = { type: 'prometheus', uid: '${datasource}' };

type Query = [expr: string, legend: string];
const perEventType = (metric: string, suffix = ''): Query => [
  `max by (namespace, name, event_type) (${metric}{${chosen}})`,
  `{{namespace}}/{{name}} {{event_type}}${suffix}`,
];
const countOf = (type: string, status: string): Query => [
  `count(max by (namespace, name) (ocg_condition{${chosen}, type="${type}", status="${status}"})) or vector(0)`,
  '',
];

/** A figure that is red at `bad` and beyond. */
function stat(title: string, query: Query, bad: 'above zero' | 'zero') {
  const [first, second] = bad === 'zero' ? ['red', 'green'] : ['green', 'red'];
  const steps = [
    { color: first, value: null },
    { color: second, value: 1 },
  ];
  return { type: 'stat', title, queries: [query], defaults: { thresholds: { mode: 'absolute', steps } } };
}
const graph = (title: string, unit: string, ...queries: Query[]) => ({
  type: 'timeseries',
  title,
  queries,
  defaults: { unit, min: 0 },
});

const stats = [
  stat('Order broken', countOf('Ordered', 'False'), 'above zero'),
  stat('Stalled', countOf('Stalled', 'True'), 'above zero'),
  stat('Not ready', countOf('Ready', 'False'), 'above zero'),
  stat('Leaders', ['sum(ocg_leader) or vector(0)', ''], 'zero'),
];
const graphs = [
  graph(
    'Wait of the oldest record',
    's',
    perEventType('ocg_lag_seconds'),
    perEventType('ocg_target_lag_seconds', ' target'),
  ),
  graph('Records waiting', 'short', perEventType('ocg_lag_records')),
  graph('Pods', 'short', perEventType('ocg_replicas', ' wanted'), perEventType('ocg_ready_replicas', ' ready')),
  graph(
    'Records a second',
    'short',
    perEventType('ocg_arrival_rate', ' arriving'),
    perEventType('ocg_processing_rate', ' processed'),
  ),
  graph('What one pod can process in a second', 'short', perEventType('ocg_pod_capacity')),
  graph('Busiest partition over the average', 'short', perEventType('ocg_partition_skew')),
  graph('Event types by state', 'short', [
    `count by (reason) (max by (namespace, name, event_type, reason) (ocg_state{${chosen}}))`,
    '{{reason}}',
  ]),
  graph(
    "The operator's work",
    'ops',
    [
      'sum by (result) (rate(controller_runtime_reconcile_total{controller="orderedconsumergroup"}[$__rate_interval]))',
      'reconciles: {{result}}',
    ],
    ['sum(rate(ocg_broker_requests_total[$__rate_interval]))', 'broker requests'],
  ),
];

const placed = [
  ...stats.map((panel, index) => ({ ...panel, gridPos: { x: 6 * index, y: 0, w: 6, h: 4 } })),
  ...graphs.map((panel, index) => ({
    ...panel,
    gridPos: { x: 12 * (index % 2), y: 4 + 8 * Math.floor(index / 2), w: 12, h: 8 },
  })),
];

const variable = (name: string, series: string) => ({
  name,
  type: 'query',
  datasource,
  query: `label_values(${series}, ${name})`,
  refresh: 2,
  multi: true,
  includeAll: true,
  allValue: '.*',
  current: { text: 'All', value: '$__all' },
});

export const dashboard = {
  uid: 'ordered-consumers',
  title: 'Ordered consumers',
  schemaVersion: 39,
  refresh: '30s',
  time: { from: 'now-1h', to: 'now' },
  templating: {
    list: [
      { name: 'datasource', type: 'datasource', query: 'prometheus' },
      variable('namespace', 'ocg_condition'),
      variable('name', 'ocg_condition{namespace=~"$namespace"}'),
    ],
  },
  panels: placed.map(({ queries, defaults, ...panel }, index) => ({
    id: index + 1,
    ...panel,
    datasource,
    fieldConfig: { defaults, overrides: [] },
    targets: queries.map(([expr, legendFormat], at) => ({ refId: 'AB'[at], expr, legendFormat })),
  })),
};
