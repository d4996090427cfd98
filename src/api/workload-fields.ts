/**
 * The spec's fields about workloads: `scaleTargetRef`, which points at a workload that the user owns, and `workload`,
 * which adds labels and annotations to a workload that the operator creates.
 */
import { z } from 'zod';
import { count, rules, text } from './fields.ts';
import { API_GROUP } from './names.ts';

export const scaleTargetRef = z.object({
  apiVersion: text(253, '^([a-z0-9][a-z0-9.-]*/)?v[a-z0-9]+$', 'must be a group and a version, such as apps/v1')
    .default('apps/v1')
    .describe('The API group and version of the workload.'),
  kind: text(63, '^[A-Za-z][A-Za-z0-9]*$', 'must be a kind, such as Deployment')
    .default('Deployment')
    .describe('The kind of the workload. Any kind that has the `scale` subresource works.'),
  name: text(
    253,
    '^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$',
    "must be the name of a workload in the resource's namespace",
  ).describe("The name of the workload, which must be in the resource's namespace."),
});

export type TargetRef = z.output<typeof scaleTargetRef>;

/**
 * Identifies a workload within a namespace. The API version is left out, since all versions of a group name the same
 * object.
 */
export const targetId = ({
  apiVersion = 'apps/v1',
  kind,
  name,
}: {
  apiVersion?: string | undefined;
  kind?: string | undefined;
  name: string;
}) => `${apiVersion.replace(/\/?v[a-z0-9]+$/, '')}/${kind ?? ''}/${name}`;

const stringMap = () => z.record(z.string(), z.string()).meta({ maxProperties: 64 }).optional();

export const workloadMeta = z.object({
  labels: stringMap().describe("Labels to add to the workload, beside the operator's own."),
  annotations: stringMap().describe('Annotations to add to the workload, such as those for Reloader.'),
});

const MAX_ROLLOUT_PODS = 10_000;

export const rolloutSchema = z
  .object({
    strategy: z
      .enum(['RollingUpdate', 'Recreate'])
      .default('RollingUpdate')
      .describe(
        'With `RollingUpdate`, the old pods work on until a new one has joined the group and stayed. With `Recreate`, all old pods have ended before a new one starts.',
      ),
    maxSurge: count(0, MAX_ROLLOUT_PODS)
      .optional()
      .describe('How many extra pods a rolling update may run. The default is a quarter of the pods.'),
    maxUnavailable: count(0, MAX_ROLLOUT_PODS)
      .optional()
      .describe(
        'How many pods a rolling update may lack. The default is none until a new pod has stayed in the group, and then a quarter of the pods.',
      ),
  })
  .meta(
    rules(
      {
        rule: "!has(self.strategy) || self.strategy != 'Recreate' || !(has(self.maxSurge) || has(self.maxUnavailable))",
        message: 'maxSurge and maxUnavailable are for RollingUpdate: remove them, or the strategy',
      },
      {
        rule: '!has(self.maxSurge) || !has(self.maxUnavailable) || self.maxSurge + self.maxUnavailable > 0',
        message: 'with maxSurge and maxUnavailable both 0, no pod could be replaced: raise one of them',
      },
    ),
  );

/** The rules for the fields that only a Deployment of the operator's can honour. */
export const deploymentRules = Object.entries({
  rollout: 'has(self.rollout)',
  disruptionBudget: 'has(self.disruptionBudget) && self.disruptionBudget',
}).map(([field, isSet]) => ({
  rule: `!(${isSet}) || self.ordering != 'Global' && !has(self.scaleTargetRef)`,
  fieldPath: `.${field}`,
  message: `a Global event type has one pod that is never overlapped, and a scaleTargetRef workload has its own settings: remove ${field}`,
}));

/** Drops the labels or annotations whose prefix is reserved for the operator. */
export const withoutOperatorKeys = (map: Record<string, string>) =>
  Object.fromEntries(Object.entries(map).filter(([key]) => !key.startsWith(`${API_GROUP}/`)));

const forbiddenWithTarget = (field: string, message: string) => ({
  rule: `!has(self.scaleTargetRef) || !has(self.${field})`,
  fieldPath: `.${field}`,
  message,
});

/** The rules for an event type that has `scaleTargetRef`. */
export const targetRules = rules(
  {
    rule: "!has(self.scaleTargetRef) || self.ordering != 'Global'",
    fieldPath: '.scaleTargetRef',
    message: 'only a workload that the operator makes can be kept to one pod: use a template, or PerKey',
  },
  {
    rule: '!has(self.scaleTargetRef) || has(self.groupId)',
    fieldPath: '.groupId',
    message: 'scaleTargetRef needs the group that the workload reads as: set groupId',
  },
  forbiddenWithTarget('template', 'with scaleTargetRef the operator makes no pods: remove template, or scaleTargetRef'),
  forbiddenWithTarget(
    'workload',
    'with scaleTargetRef the operator makes no workload: remove workload, or scaleTargetRef',
  ),
)['x-kubernetes-validations'];
