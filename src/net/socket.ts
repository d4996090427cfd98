/** Opens TCP and TLS sockets to allowed addresses only, and explains why a connection failed or ended. */
import { lookup } from 'node:dns';
import { connect, isIP, type LookupFunction, Socket } from 'node:net';
import { connect as connectTls, type SecureContext } from 'node:tls';
import type { Address } from '../api/address.ts';
import type { AddressRule } from '../api/allowed-addresses.ts';

export interface SocketOptions {
  allows: AddressRule;
  tls?: SecureContext | undefined;
}

/** Why a connection failed or ended. `explanations` below says what each reason means. */
export type EndReason =
  | 'refused'
  | 'unresolved'
  | 'unroutable'
  | 'forbidden'
  | 'timedOut'
  | 'closedByPeer'
  | 'tlsRequired'
  | 'tlsUnsupported'
  | 'untrusted'
  | 'expired'
  | 'hostnameMismatch'
  | 'handshakeRefused'
  | 'wrongProtocol'
  | 'closedLocally';

const KEEP_ALIVE_DELAY_MS = 60_000;

const FORBIDDEN_CODE = 'OCG_FORBIDDEN';
class ForbiddenAddressError extends Error {
  readonly code = FORBIDDEN_CODE;
}

export const forbiddenAddress = () => new ForbiddenAddressError('the address is not allowed');

/** The first pattern that matches the code of Node's error decides. */
const reasonsByErrorCode: [code: RegExp, EndReason][] = [
  [new RegExp(FORBIDDEN_CODE), 'forbidden'],
  [/ECONNREFUSED/, 'refused'],
  [/ENOTFOUND|EAI_AGAIN/, 'unresolved'],
  [/ECONNRESET|EPIPE/, 'closedByPeer'],
  [/ETIMEDOUT|ABORT_ERR/, 'timedOut'],
  [/ERR_SSL_.*ALERT/, 'handshakeRefused'],
  [/ERR_SSL_|EPROTO/, 'tlsUnsupported'],
  [/^HPE_/, 'wrongProtocol'],
  [/ALTNAME/, 'hostnameMismatch'],
  [/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/, 'expired'],
  [/CERT|UNABLE_TO_VERIFY|INVALID_CA/, 'untrusted'],
];

export const endReasonOf = ({ code = '' }: NodeJS.ErrnoException) =>
  reasonsByErrorCode.find(([pattern]) => pattern.test(code))?.[1] ?? 'unroutable';

/**
 * A DNS lookup that returns only allowed addresses. The rule sees the very addresses that are connected to, so a name
 * cannot resolve to one address for the check and to another for the connection.
 */
export const guardedLookup =
  (address: Address, allows: AddressRule): LookupFunction =>
  (host, options, done) =>
    lookup(host, { ...options, all: true }, (error, found) => {
      if (error) {
        done(error, []);
        return;
      }
      const allowed = found.filter(({ address: ip }) => allows(address, ip));
      done(allowed.length > 0 ? null : forbiddenAddress(), allowed);
    });

export function openSocket(address: Address, { allows, tls }: SocketOptions, onConnect: () => void): Socket {
  const { host, port } = address;
  // Node does not call `lookup` for an IP address, so an IP address is checked here.
  if (isIP(host) && !allows(address, host)) return new Socket().destroy(forbiddenAddress());
  const options = { host, port, autoSelectFamily: true, lookup: guardedLookup(address, allows) };
  const socket = tls
    ? connectTls({ ...options, secureContext: tls, servername: isIP(host) ? undefined : host }, onConnect)
    : connect(options, onConnect);
  return socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_DELAY_MS);
}

const CHECK_RUNNING = 'check that the broker is running';
/** In a message, each fact follows the name of the server. */
const explanations: Record<EndReason, [fact: string, cure: string]> = {
  refused: ['refuses connections', CHECK_RUNNING],
  unresolved: ['has a host name that does not resolve', 'check DNS'],
  unroutable: ['cannot be reached', 'check the network'],
  timedOut: ['does not answer', `${CHECK_RUNNING} and that no firewall drops its traffic`],
  closedByPeer: [
    'closes the connection without answering',
    `${CHECK_RUNNING} and that tls and sasl are as this listener needs`,
  ],
  tlsRequired: ['expects TLS', 'set tls'],
  tlsUnsupported: ['does not speak TLS', 'remove tls'],
  forbidden: ['is link-local, or not among the allowed addresses', "add it to the operator's allowedAddresses"],
  untrusted: ['has a certificate from an authority that is not trusted', 'set tls.ca to that authority'],
  expired: ['has a certificate that has expired or is not valid yet', 'renew it'],
  hostnameMismatch: ['has a certificate for another host name', 'add this name to it'],
  handshakeRefused: ['refuses the TLS handshake', 'set tls.client to a certificate that it trusts'],
  wrongProtocol: ['speaks another protocol', 'check the port'],
  closedLocally: ['was disconnected', 'try again'],
};

/** Retrying does not cure these reasons. A person must change a setting or a certificate. */
const permanentReasons = new Set<EndReason>([
  'forbidden',
  'untrusted',
  'expired',
  'hostnameMismatch',
  'handshakeRefused',
]);

export function explainEndReason(reason: EndReason) {
  const [fact, cure] = explanations[reason];
  return { fact, cure, kind: permanentReasons.has(reason) ? ('Denied' as const) : ('Unreachable' as const) };
}
