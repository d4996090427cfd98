import type { Spec } from '../api/spec.ts';
import type { Platform } from '../plan/platform.ts';
import { kafka } from './kafka/index.ts';
import { pulsar } from './pulsar/index.ts';

export const platforms = { kafka, pulsar };
export const platformOf = (spec: Spec): Platform => (spec.pulsar ? pulsar : kafka);
