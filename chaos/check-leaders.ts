import type { Write } from '../sandbox/audit.ts';

/** The writes of a replica after another had taken the Lease, or before it had. It shares no code with the operator. */
export function usurpations(writes: Write[], since: number): Write[] {
  let leader: string | undefined;
  return writes.filter(({ at, resource, writer, accepted }) => {
    if (resource !== 'leases') return at >= since && writer !== leader;
    if (accepted) leader = writer;
    return false;
  });
}
