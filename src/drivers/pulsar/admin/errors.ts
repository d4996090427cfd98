/**
 * The errors for a request that Pulsar refuses or does not answer. No message contains anything of a response but its
 * status code.
 */
import { BrokerError } from '../../../model/broker-error.ts';
import { explainEndReason, type EndReason } from '../../../net/socket.ts';

export function errorForStatus(status: number, action: string): BrokerError {
  const failed = (kind: BrokerError['kind'], why: string) => new BrokerError(kind, `cannot ${action}: ${why}`);
  // Pulsar also responds with 401 to a valid role that lacks a permission.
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
  const isTransient = status >= 500 || [408, 409, 429].includes(status);
  return isTransient
    ? failed('Unavailable', `Pulsar answers ${status}: wait, and see the brokers' log if it lasts`)
    : failed('Refused', `Pulsar answers ${status}: see the brokers' log, and correct the value that it names`);
}

export const cleartextTokenError = () =>
  new BrokerError(
    'Denied',
    'http:// would show the token to the network, so it is not sent: use https:// for the admin API, or set pulsar.allowCleartext to true',
  );

export const badRedirectError = (action: string, how: string) =>
  new BrokerError(
    'Refused',
    `cannot ${action}: Pulsar redirects ${how}: check the brokers' advertised addresses, or set adminUrl to this cluster's proxy`,
  );

export const notPulsarError = (host: string) =>
  new BrokerError('Unreachable', `the server at ${host} does not answer as Pulsar does: correct adminUrl`);

export function unreachableError(host: string, isAdminUrl: boolean, reason: EndReason): BrokerError {
  const { kind, fact, cure } = explainEndReason(reason);
  const who = isAdminUrl ? `the Pulsar server ${host}` : `a broker that ${host} redirects to`;
  const setting = isAdminUrl ? 'adminUrl' : "the brokers' advertised addresses";
  return new BrokerError(kind, `${who} ${fact}: ${cure}, or correct ${setting}`);
}
