/** `npm run plot`: draws docs/scaling.svg, an hour of the ordinary condition under our scaler and under KEDA. */
import { writeFileSync } from 'node:fs';
import { max, mean, range, sum } from 'd3-array';
import { parse, View } from 'vega';
import { compile, type TopLevelSpec } from 'vega-lite';
import { REPORTED } from './simulator/conditions.ts';
import { bestSingleSetting, initialSize, scorersFor, trialsFor } from './simulator/contest.ts';
import { keda, KEDA_DEFAULT } from './simulator/keda.ts';
import { ours } from './simulator/ours.ts';
import { simulate } from './simulator/simulate.ts';
import { tracesFor } from './simulator/traces.ts';

const STEP = 10;
const SECONDS = 3600;

const [ordinary] = REPORTED;
if (!ordinary) throw new Error('there is no condition');
const { setup, seed, shapes } = ordinary;
const trace = tracesFor(setup, seed, shapes).find(({ name }) => name === 'steps');
if (!trace) throw new Error('there is no trace of steps');
const best = bestSingleSetting(setup, trialsFor(scorersFor(ordinary), []));
const policies = {
  'this operator': ours(setup),
  'KEDA, best single setting': keda(setup, best),
  'KEDA as it comes': keda(setup, KEDA_DEFAULT),
};

const columns = Object.entries(policies).map(([title, policy]) => {
  const { replicas, backlogs } = simulate(setup, trace, policy, initialSize(setup, trace));
  const values = range(0, SECONDS, STEP).map((second) => ({
    minute: second / 60,
    load: (mean(trace.arrivals.slice(second, second + STEP), (counts) => sum(counts)) ?? 0) / setup.capacity,
    pods: replicas[second],
    lag: max(backlogs.slice(second, second + STEP)),
  }));
  const line = (field: string, color: string, axis: string, top: number) =>
    ({
      mark: { type: 'line', color, strokeWidth: 1.2, interpolate: 'step-after', clip: true },
      encoding: {
        x: { field: 'minute', type: 'quantitative' },
        y: { field, type: 'quantitative', title: axis, scale: { domain: [0, top] as number[] } },
      },
    }) as const;
  const pods = (field: string, color: string) =>
    line(field, color, 'pods (blue), load in pods (grey)', setup.partitions);
  return {
    title,
    data: { values },
    vconcat: [
      { width: 280, height: 170, layer: [pods('load', '#999'), pods('pods', '#1f5fbf')] },
      { width: 280, height: 100, ...line('lag', '#c2410c', 'lag, records', 20_000) },
    ],
  };
});

const spec: TopLevelSpec = { background: 'white', hconcat: columns, config: { aria: false } };
const view = new View(parse(compile(spec).spec), { renderer: 'none' });
writeFileSync('docs/scaling.svg', await view.toSVG());
