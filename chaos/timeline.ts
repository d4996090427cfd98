/** What happened around two Global pods that were found together. The sandbox takes its logs with it, so this is printed. */
import type { PlacedRun, Roll } from './check-failover.ts';
import type { Stage } from './stage.ts';

const AROUND_MS = 40_000;
const GAP_MS = 1000;

export function timelineOf(pair: [PlacedRun, PlacedRun], { sandbox, silences }: Stage, rolls: Roll[]): string[] {
  const line = (at: number | undefined, what: string) => (at ? [{ at, what }] : []);
  const lives = pair.flatMap(({ start, end, node }, index) => [
    ...line(start, `process ${index + 1} starts on ${node}`),
    ...line(end, `process ${index + 1} ends`),
  ]);
  const others = [
    ...silences.flatMap(({ node, from, to }) => [
      ...line(from, `${node} falls silent`),
      ...line(to, `${node} is back`),
    ]),
    ...rolls.flatMap(({ at, members }, index) => {
      const last = rolls[index - 1];
      const isNews = !last || at - last.at > GAP_MS || last.members !== members;
      return isNews ? line(at, `ledger has ${members} members, last asked ${at - (last?.at ?? at)} ms ago`) : [];
    }),
    ...sandbox.replicas
      .flatMap((replica) => replica.logs().split('\n'))
      .filter((entry) => entry.includes('"action"'))
      .flatMap((entry) => {
        const { timestamp, message } = JSON.parse(entry) as { timestamp: string; message: string };
        return line(Date.parse(timestamp), `operator: ${message}`);
      }),
  ];
  const near = others.filter(({ at }) => Math.abs(at - pair[1].start) < AROUND_MS);
  return [...lives, ...near].map(({ at, what }) => `${new Date(at).toISOString()} ${what}`).sort();
}
