import { Code } from '../../../kafka/codes.ts';
import { Coordinators } from '../../../kafka/coordinators.ts';
import { assertNoError, hasCode, onGroup } from '../../../kafka/errors.ts';
import { Heartbeat } from '../../../kafka/protocol.ts';
import { connect, type ConnectionChoices, type PodAccess } from '../../connection.ts';
import type { Identity } from '../membership.ts';

const ignore = () => undefined;

/** The function that it gives resolves to whether the member is still in its group. Faults are left to the main thread. */
export function heartbeatSender(choices: Omit<ConnectionChoices, 'log'>, pod: PodAccess) {
  const { cluster } = connect({ ...choices, log: { info: ignore, warn: ignore, error: ignore } }, pod);
  const coordinators = new Coordinators(cluster);
  return async (identity: Identity): Promise<boolean> => {
    try {
      await coordinators.with(identity.groupId, async ({ reads }) =>
        assertNoError([await reads.send(Heartbeat, identity)], onGroup('stay in', identity.groupId, 'Read')),
      );
      return true;
    } catch (error) {
      return hasCode(error, Code.RebalanceInProgress);
    }
  };
}
