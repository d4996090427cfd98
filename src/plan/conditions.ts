import type { Resource } from '../api/resource.ts';
import type { Condition } from '../api/status.ts';
import type { Finding } from '../model/finding.ts';

const MAX_FINDINGS = 5;
const MAX_MESSAGE = 1024;

type Verdict = Pick<Condition, 'type' | 'status' | 'reason' | 'message'>;

/** The first finding gives the reason. The message tells of several, so that one fault does not hide the next. */
function verdict(type: Condition['type'], status: Condition['status'], findings: Finding[]): Verdict | undefined {
  const [first] = findings;
  if (!first) return undefined;
  const messages = [...new Set(findings.map(({ message }) => message.slice(0, MAX_MESSAGE)))];
  const rest = messages.length > MAX_FINDINGS ? [`and ${messages.length - MAX_FINDINGS} more`] : [];
  return { type, status, reason: first.reason, message: [...messages.slice(0, MAX_FINDINGS), ...rest].join('; ') };
}

/** Follows kstatus: at most one of Ready, Reconciling and Stalled is true. */
export function conditionsOf({ metadata, status }: Resource, findings: Finding[], now: number): Condition[] {
  const stalled = findings.filter(({ kind }) => kind === 'Stalled');
  const waiting = findings.filter(({ kind }) => kind === 'Waiting');
  const onOrder = (order: Finding['order']) => findings.filter((finding) => finding.order === order);
  const ready = verdict('Ready', 'False', [...stalled, ...waiting]) ?? {
    type: 'Ready',
    status: 'True',
    reason: 'Ready',
    message: 'topics and consumers are as declared',
  };
  const quiet = { status: 'False', reason: ready.reason, message: '' } as const;
  const verdicts: Verdict[] = [
    ready,
    verdict('Reconciling', 'True', stalled.length > 0 ? [] : waiting) ?? { type: 'Reconciling', ...quiet },
    verdict('Stalled', 'True', stalled) ?? { type: 'Stalled', ...quiet },
    verdict('Ordered', 'False', onOrder('Broken')) ??
      verdict('Ordered', 'Unknown', onOrder('Unknown')) ?? {
        type: 'Ordered',
        status: 'True',
        reason: 'Ordered',
        message: 'topics and consumers keep the declared order',
      },
  ];
  return verdicts.map((it) => {
    const unchanged = status.conditions?.find((before) => before.type === it.type && before.status === it.status);
    const lastTransitionTime = unchanged?.lastTransitionTime ?? timestamp(now);
    return { ...it, observedGeneration: metadata.generation, lastTransitionTime };
  });
}

/** Kubernetes times have whole seconds. */
export const timestamp = (time: number) => new Date(time).toISOString().replace(/\.\d+/, '');
