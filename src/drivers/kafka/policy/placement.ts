import type { ReplicaAssignment, ClusterFacts, PartitionFacts } from '../../../model/broker-facts.ts';

/** The first of `items` by scores that are compared in turn. */
function lowest(items: number[], scores: (item: number) => number[]): number | undefined {
  const ranked = items.map((item) => ({ item, scores: scores(item) }));
  ranked.sort((a, b) => a.scores.reduce((order, score, at) => order || score - (b.scores[at] ?? 0), 0));
  return ranked[0]?.item;
}

/**
 * The assignments that give every partition `target` replicas. No replica moves that could stay. New ones go to the racks
 * that the partition uses least, then to the brokers that the topic uses least. `brokers` are the live ones.
 */
export function placement(
  partitions: PartitionFacts[],
  brokers: ClusterFacts['brokers'],
  target: number,
): ReplicaAssignment[] {
  const racks = new Map(brokers.map(({ id, rack }) => [id, rack ?? id]));
  const load = new Map<number, number>();
  const loadOf = (id: number) => load.get(id) ?? 0;
  const shift = (id: number, by: number) => load.set(id, loadOf(id) + by);
  for (const id of partitions.flatMap(({ replicas }) => replicas)) shift(id, 1);

  return partitions.flatMap(({ leader, inSync, replicas: present }, index) => {
    if (present.length === target) return [];
    let replicas = present;
    const inRackOf = (id: number) => replicas.filter((other) => racks.get(other) === racks.get(id)).length;
    while (replicas.length !== target) {
      const adds = replicas.length < target;
      const chosen = adds
        ? lowest(
            [...racks.keys()].filter((id) => !replicas.includes(id)),
            // Counting on from the leader keeps small topics from all choosing the same broker.
            (id) => [inRackOf(id), loadOf(id), Number(id < (leader ?? 0)), id],
          )
        : lowest(replicas, (id) => [
            Number(inSync.includes(id)),
            Number(id === present[0]),
            -inRackOf(id),
            Number(id === leader),
            -loadOf(id),
          ]);
      if (chosen === undefined) return [];
      replicas = adds ? [...replicas, chosen] : replicas.filter((id) => id !== chosen);
      shift(chosen, adds ? 1 : -1);
    }
    return [{ index, replicas }];
  });
}
