import type { Write } from '../sandbox/audit.ts';

/** The writes of a replica after another had taken the Lease, or before it had. It shares no code with the operator. */
export function usurpations(writes: Write[]): Write[] {
  let leader: string | undefined;
  return writes.filter(({ resource, writer, accepted }) => {
    if (resource !== 'leases') return writer !== leader;
    if (accepted) leader = writer;
    return false;
  });
}
