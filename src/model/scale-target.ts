import type { TargetRef } from '../api/own-workload.ts';
import { waiting, type Finding } from './finding.ts';

export interface ScaleTarget {
  replicas: number;
  ready: number;
  /** The pods that it has, ready or not. */
  existing?: number;
  /** How long each ready pod took to become so. */
  podStarts?: number[] | undefined;
  /** Why one of its pods does not run. */
  trouble?: Finding | undefined;
}

export const nameOfTarget = ({ kind, name }: TargetRef) => `${kind} ${name}`;

export const missingTarget = (ref: TargetRef) => ({
  finding: waiting('TargetMissing', `${nameOfTarget(ref)} does not exist: create it, or correct scaleTargetRef`),
});
