/** Answers a request to move offsets with what it would do, and starts the move once the request confirms that answer. */
import {
  isUnderWay,
  offsetRequestOf,
  type OffsetEffect,
  type OffsetMove,
  type OffsetPreview,
  type OffsetRequest,
} from '../../api/offset-request.ts';
import { occurrenceId } from '../acceptance.ts';
import type { EventTypeContext } from '../event-type-context.ts';
import { partitionProgressOf } from '../group/partition-progress.ts';
import { hidesSkippedRecords, obstacleToMove, obstacleToRestart } from './obstacles.ts';
import { resolveReplay } from './replay-target.ts';
import { resolveSkip } from './skip-target.ts';

/** This covers a person's time to answer, the pods' grace period, and the session timeout of a member that was killed. */
const MOVE_WITHIN_MS = 15 * 60_000;

/** A token holds for one resource, so the preview in a status that was restored from a backup cannot be confirmed. */
const tokenFor = ({ observed }: EventTypeContext, { id, deadline }: Pick<OffsetEffect, 'id' | 'deadline'>) =>
  occurrenceId(observed.resource.metadata.uid, id, deadline);

function previewOf(context: EventTypeContext, { id, target }: OffsetRequest): OffsetPreview {
  const { observed, stored } = context;
  const { value: input, finding } = context.input;
  if (!input) return { id, refusal: finding.message };
  if (isUnderWay(stored?.offsetMove)) return { id, refusal: 'another move of its offsets is under way: wait for that' };
  const obstacle = obstacleToMove(context, input) ?? obstacleToRestart(context, input);
  if (obstacle) return { id, refusal: obstacle };
  const partitions = partitionProgressOf(context, input);
  if (!partitions) return { id, refusal: 'a partition has no leader: check the brokers' };

  const resolved =
    target.to === 'PastRecord'
      ? resolveSkip(context, input, partitions, {
          topic: target.topic,
          partition: target.partition,
          offset: target.offset,
        })
      : resolveReplay(context, input, partitions, target);
  if ('refusal' in resolved) return { id, refusal: resolved.refusal };
  const { to, isForwardOnly, needsAllRecords, skips, crossesGrowth, repeats, passesOver } = resolved;
  const hidden = hidesSkippedRecords(context, partitions, to);
  if (hidden) return { id, refusal: hidden };

  const { cluster, group } = input.claim;
  const deadline = new Date(observed.now + MOVE_WITHIN_MS).toISOString();
  return {
    id,
    token: tokenFor(context, { id, deadline }),
    effect: {
      id,
      cluster,
      group,
      to,
      isForwardOnly,
      needsAllRecords,
      skips,
      crossesGrowth,
      repeats,
      passesOver,
      deadline,
    },
  };
}

/** Status has a preview only while the annotation has its request. Each request is previewed once. */
export function answerRequest(context: EventTypeContext): { preview?: OffsetPreview; started?: OffsetMove } {
  const { observed, eventType, stored } = context;
  const request = offsetRequestOf(observed.resource);
  if (request?.eventType !== eventType.name) return {};
  const preview = stored?.offsetPreview;
  if (preview?.id !== request.id) return { preview: previewOf(context, request) };

  const { effect } = preview;
  const isNew = stored?.offsetMove?.id !== request.id && !isUnderWay(stored?.offsetMove);
  if (!effect || request.token !== tokenFor(context, effect) || !isNew) return { preview };
  const move: OffsetMove = { ...effect, resourceUid: observed.resource.metadata.uid, phase: 'Stopping' };
  const isTooLate = observed.now >= Date.parse(effect.deadline);
  const failure = 'it was confirmed more than 15 minutes after its preview: ask again';
  // The token is used up, so the request cannot start a second move.
  return { preview: { id: request.id }, started: isTooLate ? { ...move, phase: 'Failed', failure } : move };
}
