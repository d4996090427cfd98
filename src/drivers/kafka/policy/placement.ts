/** Chooses the brokers that gain or lose replicas when a topic's replication factor changes. */
import type { ReplicaAssignment, ClusterFacts, PartitionFacts } from '../../../model/broker-facts.ts';

/** Compares two lists of scores by the first score in which they differ. */
function compareScores(left: number[], right: number[]): number {
  for (const [index, score] of left.entries()) {
    const difference = score - (right[index] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

/** Returns the broker with the lowest scores. A later score only breaks a tie in the earlier ones. */
function lowestScoring(brokerIds: number[], scoresOf: (id: number) => number[]): number | undefined {
  const ranked = brokerIds.map((id) => ({ id, scores: scoresOf(id) }));
  ranked.sort((a, b) => compareScores(a.scores, b.scores));
  return ranked[0]?.id;
}

/** A score that ranks the brokers for which `condition` is true behind the others. */
const lastIf = (condition: boolean) => (condition ? 1 : 0);

/**
 * Returns the assignments that give every partition `target` replicas, using the live `brokers`. A replica that can stay
 * where it is never moves. A new replica goes to the rack that the partition uses least, and then to the broker that the
 * topic uses least.
 */
export function planPlacement(
  partitions: PartitionFacts[],
  brokers: ClusterFacts['brokers'],
  target: number,
): ReplicaAssignment[] {
  const racks = new Map(brokers.map(({ id, rack }) => [id, rack ?? id]));
  const load = new Map<number, number>();
  const loadOf = (id: number) => load.get(id) ?? 0;
  const addLoad = (id: number, change: number) => load.set(id, loadOf(id) + change);
  for (const id of partitions.flatMap(({ replicas }) => replicas)) addLoad(id, 1);

  return partitions.flatMap(({ leader, inSync, replicas: current }, index) => {
    if (current.length === target) return [];
    let replicas = current;
    const replicasInRackOf = (id: number) => replicas.filter((other) => racks.get(other) === racks.get(id)).length;

    // Ties go to the next id after the leader's, so that small topics do not all choose the same broker.
    const scoresToAdd = (id: number) => [replicasInRackOf(id), loadOf(id), lastIf(id < (leader ?? 0)), id];
    // Replicas that are out of sync are removed first, and the preferred leader is kept for as long as possible.
    const scoresToRemove = (id: number) => [
      lastIf(inSync.includes(id)),
      lastIf(id === current[0]),
      -replicasInRackOf(id),
      lastIf(id === leader),
      -loadOf(id),
    ];

    while (replicas.length < target) {
      const candidates = [...racks.keys()].filter((id) => !replicas.includes(id));
      const added = lowestScoring(candidates, scoresToAdd);
      if (added === undefined) return [];
      replicas = [...replicas, added];
      addLoad(added, 1);
    }
    while (replicas.length > target) {
      const removed = lowestScoring(replicas, scoresToRemove);
      if (removed === undefined) return [];
      replicas = replicas.filter((id) => id !== removed);
      addLoad(removed, -1);
    }
    return [{ index, replicas }];
  });
}
