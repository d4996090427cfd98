/** Sends heartbeats from the heartbeat thread, over a connection of its own. */
import { Coordinators } from '../../../kafka/coordinators.ts';
import { ErrorCode } from '../../../kafka/error-codes.ts';
import { assertNoError, hasCode, onGroup } from '../../../kafka/errors.ts';
import { Heartbeat } from '../../../kafka/protocol.ts';
import { connect, type ClientConnectionOptions, type PodConnectionConfig } from '../../connection.ts';
import type { MemberIdentity } from '../membership.ts';

const ignore = () => undefined;

/**
 * Returns a function that sends one heartbeat, and resolves to whether the member is still in its group. Errors are
 * left for the main thread to discover and report.
 */
export function heartbeatSender(options: Omit<ClientConnectionOptions, 'log'>, pod: PodConnectionConfig) {
  const { cluster } = connect({ ...options, log: { info: ignore, warn: ignore, error: ignore } }, pod);
  const coordinators = new Coordinators(cluster);
  return async (identity: MemberIdentity): Promise<boolean> => {
    try {
      await coordinators.with(identity.groupId, async ({ reads }) =>
        assertNoError([await reads.send(Heartbeat, identity)], onGroup('stay in', identity.groupId, 'Read')),
      );
      return true;
    } catch (error) {
      return hasCode(error, ErrorCode.RebalanceInProgress);
    }
  };
}
