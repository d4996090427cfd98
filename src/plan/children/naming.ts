import { hash } from 'node:crypto';
import type { KubeObject, Meta } from '../../api/kubernetes.ts';
import { API_VERSION, EVENT_TYPE_LABEL, GROUP_LABEL, KIND } from '../../api/names.ts';
import type { Resource } from '../../api/resource.ts';

/** A StatefulSet's name, with the revision that Kubernetes appends, must fit a label. */
const MAX_NAME = 52;
const DIGEST_LENGTH = 8;

export const digest = (text: string, length: number) => hash('sha256', text).slice(0, length);

/** The readable part loses case, punctuation and length, so the digest is what keeps names apart. */
export function childName({ metadata }: Resource, eventType: string): string {
  const room = MAX_NAME - DIGEST_LENGTH - 2;
  const owner = metadata.name.slice(0, Math.max(room / 2, room - eventType.length));
  const readable = `${owner}-${eventType}`.slice(0, room + 1);
  return `${readable}-${digest(`${metadata.name}/${eventType}`, DIGEST_LENGTH)}`
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-');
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
