/** The fields for a workload that the user owns, and for the labels of one that the operator makes. */
import { z } from 'zod';
import { rules, text } from './fields.ts';
import { API_GROUP } from './names.ts';

export const scaleTargetRef = z.object({
  apiVersion: text(253, '^([a-z0-9][a-z0-9.-]*/)?v[a-z0-9]+$', 'must be a group and a version, such as apps/v1')
    .default('apps/v1')
    .describe("The workload's API."),
  kind: text(63, '^[A-Za-z][A-Za-z0-9]*$', 'must be a kind, such as Deployment')
    .default('Deployment')
    .describe('Any kind with the subresource `scale`.'),
  name: text(
    253,
    '^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$',
    "must be the name of a workload in the resource's namespace",
  ).describe("Its name, in the resource's namespace."),
});

export type TargetRef = z.output<typeof scaleTargetRef>;

/** Versions of one group name the same object. */
export const targetId = ({
  apiVersion = 'apps/v1',
  kind,
  name,
}: {
  apiVersion?: string | undefined;
  kind?: string | undefined;
  name: string;
}) => `${apiVersion.replace(/\/?v[a-z0-9]+$/, '')}/${kind ?? ''}/${name}`;

const strings = () => z.record(z.string(), z.string()).meta({ maxProperties: 64 }).optional();

export const workloadMeta = z.object({
  labels: strings().describe('Labels, beside those of the operator.'),
  annotations: strings().describe("Annotations, such as Reloader's."),
});

export const withoutOurKeys = (map: Record<string, string>) =>
  Object.fromEntries(Object.entries(map).filter(([key]) => !key.startsWith(`${API_GROUP}/`)));

const absent = (field: string, message: string) => ({
  rule: `!has(self.scaleTargetRef) || !has(self.${field})`,
  fieldPath: `.${field}`,
  message,
});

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
  absent('template', 'with scaleTargetRef the operator makes no pods: remove template, or scaleTargetRef'),
  absent('workload', 'with scaleTargetRef the operator makes no workload: remove workload, or scaleTargetRef'),
)['x-kubernetes-validations'];
