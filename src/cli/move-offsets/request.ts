/** Has the operator preview a move of offsets, asks the user, and waits until the move is done. It needs no route to the broker. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { OFFSET_REQUEST_ANNOTATION } from '../../api/names.ts';
import {
  isUnderWay,
  offsetRequestOf,
  type OffsetEffect,
  type OffsetRequest,
  type OffsetTarget,
} from '../../api/offset-request.ts';
import { keyOf, type Resource } from '../../api/resource.ts';
import { storedEventType, type EventTypeStatus } from '../../api/status.ts';
import { counted } from '../../model/wording.ts';
import type { CommandReport } from '../command.ts';
import { confirmChange, type ChangeOptions } from '../confirm.ts';
import { CommandError, ExitCode } from '../exit.ts';
import { OCG_RESOURCE_TYPE, type Kubectl } from '../kubectl.ts';

const POLL_INTERVAL_MS = 400;
/** This is long enough for a standby replica of the operator to take over. */
const ANSWER_WITHIN_MS = 45_000;
/** The operator gives up at the move's deadline, and needs a moment to say so. */
const GRACE_AFTER_DEADLINE_MS = 60_000;

/** One request, as it stands in a resource's annotation. */
class PendingRequest {
  readonly #kubectl: Kubectl;
  readonly #resource: Resource;
  readonly request: OffsetRequest;

  constructor(kubectl: Kubectl, resource: Resource, eventType: string, target: OffsetTarget) {
    this.#kubectl = kubectl.inNamespace(resource.metadata.namespace);
    this.#resource = resource;
    this.request = { id: randomUUID(), eventType, target };
  }

  /** The patch names the resource's UID, so it fails if the resource has been replaced. */
  async #annotate(value: string | null): Promise<void> {
    const { name, uid } = this.#resource.metadata;
    const patch = { metadata: { uid, annotations: { [OFFSET_REQUEST_ANNOTATION]: value } } };
    await this.#kubectl.run(
      ['patch', '--type=merge', `--patch=${JSON.stringify(patch)}`, '--', OCG_RESOURCE_TYPE, name],
      '',
    );
  }

  #read(): Promise<Resource | undefined> {
    return this.#kubectl.get<Resource>(OCG_RESOURCE_TYPE, this.#resource.metadata.name);
  }

  send(token?: string): Promise<void> {
    return this.#annotate(JSON.stringify({ ...this.request, token }));
  }

  /** Removes the annotation, unless it has become someone else's. One that stays behind does no harm. */
  async withdraw(): Promise<void> {
    const current = await this.#read();
    if (current && offsetRequestOf(current)?.id === this.request.id) await this.#annotate(null);
  }

  /** Polls the event type's status until `pick` finds something in it. */
  async waitFor<T>(until: number, otherwise: string, pick: (status: EventTypeStatus) => T | undefined): Promise<T> {
    while (Date.now() < until) {
      const current = await this.#read();
      if (current?.metadata.uid !== this.#resource.metadata.uid) {
        throw new CommandError(
          ExitCode.unchecked,
          'the resource was deleted meanwhile: check its offsets, and ask again',
        );
      }
      // A resource that the operator has never seen has no status.
      const status = storedEventType({ ...current.status }, this.request.eventType);
      const found = status && pick(status);
      if (found !== undefined) return found;
      await sleep(POLL_INTERVAL_MS);
    }
    throw new CommandError(ExitCode.unchecked, otherwise);
  }
}

function describeEffect({ skips, repeats, passesOver }: OffsetEffect): string {
  if (!skips)
    return `repeats up to ${counted(repeats, 'record')}, and passes over up to ${counted(passesOver, 'record')}`;
  const earlier = passesOver > 1 ? `, and up to ${counted(passesOver - 1, 'record')} before it` : '';
  return `passes over the record at offset ${skips.offset} of partition ${skips.partition} of topic "${skips.topic}"${earlier}`;
}

async function previewAndMove(pending: PendingRequest, name: string, options: ChangeOptions): Promise<CommandReport> {
  const { id, eventType } = pending.request;
  const report = (result: string, exitCode: ExitCode, lines: string[], details: object): CommandReport => ({
    data: { name, eventType, result, ...details },
    lines,
    exitCode,
  });
  const silence =
    'the operator does not answer, or another request has replaced this one: check that it runs and is up to date, and ask again';

  await pending.send();
  const {
    effect,
    token,
    refusal = '',
  } = await pending.waitFor(Date.now() + ANSWER_WITHIN_MS, silence, ({ offsetPreview }) =>
    offsetPreview?.id === id ? offsetPreview : undefined,
  );
  if (!effect)
    return report(
      'Refused',
      ExitCode.findings,
      [`Nothing was changed, because for event type "${eventType}", ${refusal}`],
      { refusal },
    );

  const { repeats, passesOver, to } = effect;
  const question = [
    `For event type "${eventType}" of ${name}, this ${describeEffect(effect)}.`,
    'Its pods stop while the offsets are moved, and then start again.',
  ];
  if (!(await confirmChange(options, question))) {
    return report('NotConfirmed', ExitCode.ok, ['Nothing was changed.'], { repeats, passesOver, to });
  }

  await pending.send(token);
  const ownMove = ({ offsetMove }: EventTypeStatus) => (offsetMove?.id === id ? offsetMove : undefined);
  await pending.waitFor(Date.now() + ANSWER_WITHIN_MS, silence, ownMove);
  const until = Date.parse(effect.deadline) + GRACE_AFTER_DEADLINE_MS;
  const move = await pending.waitFor(until, 'the move has not ended: see kubectl ocg status', (status) =>
    isUnderWay(ownMove(status)) ? undefined : ownMove(status),
  );
  if (move.phase === 'Failed') {
    return report('Failed', ExitCode.findings, [`The move failed, because ${move.failure ?? ''}`], {
      failure: move.failure,
    });
  }
  const lines = [
    `Done: the group ${describeEffect(move)}.`,
    'kubectl ocg replay --undo goes back to the previous offsets.',
  ];
  return report('Done', ExitCode.ok, lines, {
    repeats: move.repeats,
    passesOver: move.passesOver,
    from: move.from,
    to: move.to,
    endTime: move.endTime,
  });
}

export async function requestMove(
  kubectl: Kubectl,
  resource: Resource,
  eventType: string,
  target: OffsetTarget,
  options: ChangeOptions,
): Promise<CommandReport> {
  const pending = new PendingRequest(kubectl, resource, eventType, target);
  try {
    return await previewAndMove(pending, keyOf(resource), options);
  } finally {
    // A failure to tidy up must not hide the result.
    await pending.withdraw().catch(() => undefined);
  }
}
