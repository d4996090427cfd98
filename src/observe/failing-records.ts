/** Reads, from the commits of each event type with `delivery`, the records that its dispatchers cannot deliver. */
import { decodeFailure } from '../api/delivery-failure.ts';
import { groupIdOf, topicsOf, type Resource } from '../api/resource.ts';
import type { EventTypeSpec } from '../api/spec.ts';
import type { AdminClient } from '../model/admin-client.ts';
import { answer } from '../model/broker-error.ts';
import type { PlacedFailure } from '../model/broker-view.ts';

/** A failed read counts as no failure. The read of the group's offsets fails with it, and that one is reported. */
async function readOfTopic(admin: AdminClient, groupId: string, topic: string): Promise<PlacedFailure[]> {
  const reply = await answer(admin.inquire({ ask: 'CommitMetadata', groupId, topic }) as Promise<string[]>);
  return (reply.known ? reply.value : []).flatMap((metadata, partition) => {
    const failure = decodeFailure(metadata);
    return failure ? { ...failure, topic, partition } : [];
  });
}

/** The result is keyed by event type. */
export async function readFailingRecords(admin: AdminClient, resource: Resource) {
  const read = async (eventType: EventTypeSpec) => {
    const groupId = groupIdOf(resource, eventType);
    const byTopic = await Promise.all(topicsOf(eventType).map((topic) => readOfTopic(admin, groupId, topic)));
    return [eventType.name, byTopic.flat()] as const;
  };
  return new Map(await Promise.all(resource.spec.eventTypes.filter(({ delivery }) => delivery).map(read)));
}
