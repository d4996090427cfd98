/** The names, labels and owner references of the objects that the operator creates for an event type. */
import { hash } from 'node:crypto';
import type { KubeObject, Meta } from '../../api/kubernetes.ts';
import { API_VERSION, EVENT_TYPE_LABEL, GROUP_LABEL, KIND } from '../../api/names.ts';
import type { Resource } from '../../api/resource.ts';

/** A StatefulSet's name, with the revision that Kubernetes appends, must fit in a label value. */
const MAX_NAME_LENGTH = 52;
const DIGEST_LENGTH = 8;
/** What is left for the names of the resource and the event type together, beside the digest and two hyphens. */
const MAX_READABLE_LENGTH = MAX_NAME_LENGTH - DIGEST_LENGTH - 2;
const SHORT_DIGEST_LENGTH = 12;

export const digest = (text: string, length: number) => hash('sha256', text).slice(0, length);

/** A short digest of any JSON value, for comparing values or naming a timer after one. */
export const shortDigest = (value: unknown) => digest(JSON.stringify(value), SHORT_DIGEST_LENGTH);

/** The readable part of the name loses case, punctuation and length, so only the digest keeps two names apart. */
export function childName({ metadata }: Resource, eventType: string): string {
  const owner = metadata.name.slice(0, Math.max(MAX_READABLE_LENGTH / 2, MAX_READABLE_LENGTH - eventType.length));
  const readable = `${owner}-${eventType}`.slice(0, MAX_READABLE_LENGTH + '-'.length);
  const name = `${readable}-${digest(`${metadata.name}/${eventType}`, DIGEST_LENGTH)}`;
  return name.toLowerCase().replace(/[^a-z0-9]+/g, '-');
}

/**
 * The static member id of a Global event type's pod. The UID sets it apart from a pod that the same manifest made in
 * another Kubernetes cluster. The chart's admission policy reads the StatefulSet's name from the part before the dot.
 */
export function instanceIdOf(resource: Resource, eventType: string): string {
  return `${childName(resource, eventType)}.${resource.metadata.uid}`;
}

export function selectorOf({ metadata }: Resource, eventType: string): Record<string, string> {
  return { [GROUP_LABEL]: metadata.name, [EVENT_TYPE_LABEL]: eventType };
}

export const eventTypeOf = ({ metadata }: KubeObject) => metadata.labels?.[EVENT_TYPE_LABEL];

export function childMeta(resource: Resource, eventType: string): Meta {
  const { namespace, name, uid } = resource.metadata;
  return {
    namespace,
    name: childName(resource, eventType),
    labels: selectorOf(resource, eventType),
    ownerReferences: [{ apiVersion: API_VERSION, kind: KIND, name, uid, controller: true, blockOwnerDeletion: true }],
  };
}

export const controllerOf = ({ metadata }: KubeObject) => metadata.ownerReferences?.find((owner) => owner.controller);
