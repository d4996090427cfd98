/** What we say when Pulsar says no, or nothing. No message holds anything of a reply but its status. */
import { BrokerError } from '../../../model/broker-error.ts';
import { endingOf, type EndReason } from '../../../net/socket.ts';

export function refusal(status: number, action: string): BrokerError {
  const failed = (kind: BrokerError['kind'], why: string) => new BrokerError(kind, `cannot ${action}: ${why}`);
  // Pulsar answers 401 to a role that lacks a right, too.
  if (status === 401 || status === 403)
    return failed(
      'Denied',
      `Pulsar refuses the operator (${status}): correct its token, or make its role an admin of the tenant`,
    );
  if (status === 404)
    return failed(
      'Refused',
      'Pulsar does not know the topic, its namespace or the path: create the namespace, or correct the name or adminUrl',
    );
  if (status === 405)
    return failed('Refused', 'Pulsar does not allow that: set topicLevelPoliciesEnabled on its brokers');
  const passing = status >= 500 || [408, 409, 429].includes(status);
  return passing
    ? failed('Unavailable', `Pulsar answers ${status}: wait, and see the brokers' log if it lasts`)
    : failed('Refused', `Pulsar answers ${status}: see the brokers' log, and correct the value that it names`);
}

export const cleartext = () =>
  new BrokerError(
    'Denied',
    'http:// would show the token to the network, so it is not sent: use https:// for the admin API, or set pulsar.allowCleartext to true',
  );

export const badRedirect = (action: string, how: string) =>
  new BrokerError(
    'Refused',
    `cannot ${action}: Pulsar redirects ${how}: check the brokers' advertised addresses, or set adminUrl to this cluster's proxy`,
  );

export const strange = (host: string) =>
  new BrokerError('Unreachable', `the server at ${host} does not answer as Pulsar does: correct adminUrl`);

export function unreachable(host: string, named: boolean, reason: EndReason): BrokerError {
  const { kind, fact, cure } = endingOf(reason);
  const [who, setting] = named
    ? [`the Pulsar server ${host}`, 'adminUrl']
    : [`a broker that ${host} redirects to`, "the brokers' advertised addresses"];
  return new BrokerError(kind, `${who} ${fact}: ${cure}, or correct ${setting}`);
}
