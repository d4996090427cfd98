/** What must be true of a `World` at every moment, whatever the operator has seen and wherever it has crashed. */
import assert from 'node:assert/strict';
import { claimOf } from '../../../src/plan/claim.ts';

/** Checks a write that the operator is about to make. */
export function checkWrite({ kafka, resource, tampered }, write) {
  if (write.do === 'Commit' && !tampered) {
    const stored = kafka.offsets.get(write.groupId);
    const moved = [...write.offsets].some(([topic, offsets]) =>
      offsets.some((offset, partition) => offset !== undefined && stored?.get(topic)?.[partition] !== undefined),
    );
    assert(!moved, 'an offset that exists is moved');
  }
  if (write.do === 'Grow' && kafka.backlog({ topic: write.topic }).written > 0) {
    const { topics, eventTypes } = resource.spec;
    const inOrder = eventTypes.some(({ topic, ordering }) => topic === write.topic && ordering !== 'None');
    assert(!inOrder || topics.find(({ name }) => name === write.topic).growth === 'Unordered', 'growth reorders keys');
  }
}

export function checkState({ kafka, kube }) {
  const claims = kube.pods.filter(({ status }) => status.phase === 'Running').map(claimOf);
  for (const claim of claims.filter(({ alone }) => alone)) {
    const readers = claims.filter(({ group, topics }) => group === claim.group && topics[0] === claim.topics[0]);
    assert.equal(readers.length, 1, 'a Global pod has company');
  }
  for (const { partitions, config } of kafka.topics.values()) {
    const minInSync = Number(config['min.insync.replicas'] ?? 1);
    assert(
      partitions.every(({ inSync }) => inSync.length >= minInSync),
      'producers are blocked',
    );
  }
}
