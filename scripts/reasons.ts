/** Renders the registry of reasons as `docs/reasons.md`. */
import type { Explanations } from '../src/api/reasons/explanation.ts';
import { REASONS, type ReasonKind } from '../src/api/reasons/index.ts';

const SECTIONS: Record<ReasonKind, { title: string; introduction: string }> = {
  Stalled: {
    title: 'A person must act',
    introduction:
      'The resource is `Stalled`. Consumers that are running keep running, unless the cause says otherwise. Where a cure says to _accept_ something, run [the command in the message](recovery.md#accepting-a-loss).',
  },
  Waiting: {
    title: 'The cause may pass by itself',
    introduction: 'The resource is `Reconciling`. The cure is needed only if the reason lasts.',
  },
  State: {
    title: 'The state of an event type',
    introduction:
      'These states leave the resource `Ready` and `Ordered`. [Scaling](scaling.md) explains how each is detected.',
  },
  Event: {
    title: 'Events',
    introduction: 'These occur only in Kubernetes events. An event may also have any of the reasons above.',
  },
};

function section(kind: ReasonKind): string {
  const { title, introduction } = SECTIONS[kind];
  const explanations: Explanations = REASONS[kind];
  const entries = Object.entries(explanations).map(([reason, { cause, cure }]) =>
    [`### \`${reason}\``, cause, ...(cure === undefined ? [] : [`**Cure:** ${cure}`])].join('\n\n'),
  );
  return [`## ${title}`, introduction, ...entries].join('\n\n');
}

export const reasonsPage = `<!-- Generated from src/api/reasons by \`npm run generate\`. -->

# Reasons, and their cures

\`kubectl ocg status\` and \`kubectl describe ocg\` show a reason with a message, which names the object and the cure.

${(Object.keys(REASONS) as ReasonKind[]).map(section).join('\n\n')}
`;
