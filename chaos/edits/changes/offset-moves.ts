/** Replays and skips, which the person asks for with the plugin. Only what the plugin reports goes into the journal. */
import { committedOffsets, logBounds } from '../cluster.ts';
import type { ReportedMove } from '../journal.ts';
import { groupOf, RESOURCE_NAME, type EventType } from '../model.ts';
import type { Round } from '../round.ts';
import { here, type Change } from './change.ts';
import { whileStopped } from './tampering.ts';

type Report =
  ({ result: 'Done' } & ReportedMove) | { result: 'Refused'; refusal: string } | { result: 'Failed'; failure: string };

/** A replay may need one acceptance for the start of the log, and another for a growth. */
const MAX_ATTEMPTS = 3;

async function runPlugin({ environment, model }: Round, { name }: EventType, args: string[]): Promise<Report> {
  const flags = ['--event-type', name, '--namespace', model.namespace, '--yes', '--output=json'];
  const { stdout, stderr } = await environment.sandbox.kubectl(['ocg', ...args, RESOURCE_NAME, ...flags], {
    reject: false,
  });
  const [report] = stdout === '' ? [] : (JSON.parse(stdout) as { items: Report[] }).items;
  if (!report) throw new Error(`kubectl ocg ${args.join(' ')} reported nothing: ${stderr}`);
  return report;
}

/** Returns false if the refusal offers no id. */
async function acceptRefusal(round: Round, { name }: EventType, refusal: string): Promise<boolean> {
  const id = /accept-data-loss=([\w-]+)/.exec(refusal)?.[1];
  if (id === undefined) return false;
  const reason = refusal.includes(' grew from ') ? 'CrossesGrowth' : 'MoveRefused';
  await round.edit(() => {
    round.journal.acceptances.push({ at: Date.now(), id, reason, message: `${name}: ${refusal}` });
    return `cure: accept ${reason} ${id}`;
  });
  return true;
}

/** Runs a command, and accepts the risks for which it is refused. Resolves to the move, if one was made. */
async function request(round: Round, eventType: EventType, args: string[]): Promise<ReportedMove | undefined> {
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const report = await runPlugin(round, eventType, args);
    round.journal.note(`${args.join(' ')} for ${eventType.name}: ${report.result} ${JSON.stringify(report)}`);
    if (report.result === 'Done') return report;
    if (report.result === 'Failed' || !(await acceptRefusal(round, eventType, report.refusal))) break;
  }
  return undefined;
}

/** A request is refused during a hand-over or a growth, so the person lets those end. */
async function untilGreen(round: Round): Promise<void> {
  await round.finishFollowUps();
  await round.until('the resource to be green', () => round.resource.green);
}

const replay: Change = async (round, feed, random) => {
  const eventType = random.pick(feed.eventTypes);
  const requests = [`--from=${random.pick(['5s', '10s', 'latest'])}`, ...(random.chance(0.4) ? ['--undo'] : [])];
  await untilGreen(round);
  await round.buildBacklog(feed);
  for (const flag of requests) {
    const move = await request(round, eventType, ['replay', flag]);
    if (!move) return;
    round.journal.recordMove(round.model, eventType, move);
  }
};

/** The event type is paused, since a running consumer would be past the record before the request arrives. */
const skip: Change = async (round, feed, random) => {
  const eventType = random.pick(feed.eventTypes);
  const uncommittedBefore = random.pick([0, 0, 2]);
  await untilGreen(round);
  await whileStopped(round, feed, eventType, async () => {
    const { model, journal } = round;
    const { topic } = here(round, feed);
    const committed = await committedOffsets(model.cluster, groupOf(model, eventType), topic);
    const record = (await logBounds(model.cluster, topic))
      .map(({ start, end }, partition) => {
        const offset = Math.max(start, committed[partition] ?? 0) + uncommittedBefore;
        return { partition, offset, end };
      })
      .find(({ offset, end }) => offset < end);
    if (!record) {
      journal.note(`${eventType.name} has no record to skip`);
      return;
    }

    const place = [`--topic=${topic}`, `--partition=${record.partition}`, `--offset=${record.offset}`];
    const move = await request(round, eventType, ['skip', ...place]);
    if (move) journal.recordMove(model, eventType, move);
  });
};

export const offsetMoveChanges = { replay, skip };
