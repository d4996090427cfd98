/** Turns a plan's findings into the resource's four conditions: Ready, Reconciling, Stalled and Ordered. */
import type { Resource } from '../api/resource.ts';
import type { Condition } from '../api/status.ts';
import type { Finding } from '../model/finding.ts';

/** A condition quotes at most this many findings, each cut to this length, so that status stays small and readable. */
const MAX_FINDINGS = 5;
const MAX_MESSAGE_LENGTH = 1024;

type ConditionContent = Pick<Condition, 'type' | 'status' | 'reason' | 'message'>;

/**
 * The first finding gives the reason. The message lists several findings, so that one problem does not hide the next.
 */
function conditionFrom(
  type: Condition['type'],
  status: Condition['status'],
  findings: Finding[],
): ConditionContent | undefined {
  const [first] = findings;
  if (!first) return undefined;
  const messages = [...new Set(findings.map(({ message }) => message.slice(0, MAX_MESSAGE_LENGTH)))];
  const rest = messages.length > MAX_FINDINGS ? [`and ${messages.length - MAX_FINDINGS} more`] : [];
  return { type, status, reason: first.reason, message: [...messages.slice(0, MAX_FINDINGS), ...rest].join('; ') };
}

function orderedCondition(findings: Finding[]): ConditionContent {
  const broken = findings.filter(({ order }) => order === 'Broken');
  const unknown = findings.filter(({ order }) => order === 'Unknown');
  const problem = conditionFrom('Ordered', 'False', broken) ?? conditionFrom('Ordered', 'Unknown', unknown);
  if (problem) return problem;
  return {
    type: 'Ordered',
    status: 'True',
    reason: 'Ordered',
    message: 'topics and consumers keep the declared order',
  };
}

/** The conditions follow kstatus: at most one of Ready, Reconciling and Stalled is true. */
export function conditionsOf({ metadata, status }: Resource, findings: Finding[], now: number): Condition[] {
  const stalled = findings.filter(({ kind }) => kind === 'Stalled');
  const waiting = findings.filter(({ kind }) => kind === 'Waiting');
  const ready = conditionFrom('Ready', 'False', [...stalled, ...waiting]) ?? {
    type: 'Ready',
    status: 'True',
    reason: 'Ready',
    message: 'topics and consumers are as declared',
  };
  const inactive = { status: 'False', reason: ready.reason, message: '' } as const;
  const conditions: ConditionContent[] = [
    ready,
    conditionFrom('Reconciling', 'True', stalled.length > 0 ? [] : waiting) ?? { type: 'Reconciling', ...inactive },
    conditionFrom('Stalled', 'True', stalled) ?? { type: 'Stalled', ...inactive },
    orderedCondition(findings),
  ];
  return conditions.map((condition) => {
    const unchanged = status.conditions?.find((it) => it.type === condition.type && it.status === condition.status);
    const lastTransitionTime = unchanged?.lastTransitionTime ?? timestamp(now);
    return { ...condition, observedGeneration: metadata.generation, lastTransitionTime };
  });
}

/** Formats a time as Kubernetes does, in whole seconds. */
export const timestamp = (time: number) => new Date(time).toISOString().replace(/\.\d+/, '');
