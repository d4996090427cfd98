/** Builds the Grafana dashboard that the chart ships. */

const selectedResources = 'namespace=~"$namespace", name=~"$name"';
const datasource = { type: 'prometheus', uid: '${datasource}' };

type Query = [expr: string, legend: string];
const perEventType = (metric: string, suffix = ''): Query => [
  `max by (namespace, name, event_type) (${metric}{${selectedResources}})`,
  `{{namespace}}/{{name}} {{event_type}}${suffix}`,
];
const countOf = (type: string, status: string): Query => [
  `count(max by (namespace, name) (ocg_condition{${selectedResources}, type="${type}", status="${status}"})) or vector(0)`,
  '',
];

/** A panel with a single figure, which turns red when the figure is as `redWhen` says. */
function stat(title: string, query: Query, redWhen: 'above zero' | 'zero') {
  const steps = [
    { color: redWhen === 'zero' ? 'red' : 'green', value: null },
    { color: redWhen === 'zero' ? 'green' : 'red', value: 1 },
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
    'Age of the oldest waiting record',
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
  graph('Capacity of one pod, in records a second', 'short', perEventType('ocg_pod_capacity')),
  graph('Busiest partition relative to the average', 'short', perEventType('ocg_partition_skew')),
  graph('Event types by state', 'short', [
    `count by (reason) (max by (namespace, name, event_type, reason) (ocg_state{${selectedResources}}))`,
    '{{reason}}',
  ]),
  graph(
    'Reconciles and broker requests',
    'ops',
    [
      'sum by (result) (rate(controller_runtime_reconcile_total{controller="orderedconsumergroup"}[$__rate_interval]))',
      'reconciles: {{result}}',
    ],
    ['sum(rate(ocg_broker_requests_total[$__rate_interval]))', 'broker requests'],
  ),
];

/** Grafana's grid is 24 columns wide. The four figures fill the top row, and the graphs follow in rows of two. */
const positionedPanels = [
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
  // In Grafana, 2 means that the values are read again whenever the time range changes.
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
  panels: positionedPanels.map(({ queries, defaults, ...panel }, index) => ({
    id: index + 1,
    ...panel,
    datasource,
    fieldConfig: { defaults, overrides: [] },
    targets: queries.map(([expr, legendFormat], position) => ({ refId: 'AB'[position], expr, legendFormat })),
  })),
};
