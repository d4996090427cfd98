/** Opens a socket to an allowed address, and names what went wrong with one. */
import { lookup } from 'node:dns';
import { connect, isIP, type LookupFunction, Socket } from 'node:net';
import { connect as connectTls, type SecureContext } from 'node:tls';
import type { Address } from '../api/address.ts';
import type { AddressRule } from '../api/allowed-addresses.ts';

export interface SocketOptions {
  allows: AddressRule;
  tls?: SecureContext | undefined;
}

export type EndReason =
  | 'refused'
  | 'unresolved'
  | 'unroutable'
  | 'forbidden'
  | 'silent'
  | 'cut'
  | 'tls'
  | 'plaintext'
  | 'untrusted'
  | 'expired'
  | 'misnamed'
  | 'unwelcome'
  | 'foreign'
  | 'hungUp';

const FORBIDDEN = 'OCG_FORBIDDEN';
export const forbidden = () => Object.assign(new Error('the address is not allowed'), { code: FORBIDDEN });

const reasons: [code: RegExp, EndReason][] = [
  [new RegExp(FORBIDDEN), 'forbidden'],
  [/ECONNREFUSED/, 'refused'],
  [/ENOTFOUND|EAI_AGAIN/, 'unresolved'],
  [/ECONNRESET|EPIPE/, 'cut'],
  [/ETIMEDOUT|ABORT_ERR/, 'silent'],
  [/ERR_SSL_.*ALERT/, 'unwelcome'],
  [/ERR_SSL_|EPROTO/, 'plaintext'],
  [/^HPE_/, 'foreign'],
  [/ALTNAME/, 'misnamed'],
  [/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/, 'expired'],
  [/CERT|UNABLE_TO_VERIFY|INVALID_CA/, 'untrusted'],
];

export const reasonOf = ({ code = '' }: NodeJS.ErrnoException) =>
  reasons.find(([pattern]) => pattern.test(code))?.[1] ?? 'unroutable';

/** The rule sees the very addresses that are connected to, so a name cannot resolve one way for it and another way after. */
export const guardedLookup =
  (address: Address, allows: AddressRule): LookupFunction =>
  (host, options, done) =>
    lookup(host, { ...options, all: true }, (error, found) => {
      const allowed = error ? [] : found.filter(({ address: ip }) => allows(address, ip));
      done(error ?? (allowed.length > 0 ? null : forbidden()), allowed);
    });

export function openSocket(address: Address, { allows, tls }: SocketOptions, onConnect: () => void): Socket {
  const { host, port } = address;
  // Node looks up no literal address.
  if (isIP(host) && !allows(address, host)) return new Socket().destroy(forbidden());
  const options = { host, port, autoSelectFamily: true, lookup: guardedLookup(address, allows) };
  const socket = tls
    ? connectTls({ ...options, secureContext: tls, servername: isIP(host) ? undefined : host }, onConnect)
    : connect(options, onConnect);
  return socket.setNoDelay().setKeepAlive(true, 60_000);
}

const running = 'check that the broker is running';
const endings: Record<EndReason, [fact: string, cure: string]> = {
  refused: ['refuses connections', running],
  unresolved: ['has a host name that does not resolve', 'check DNS'],
  unroutable: ['cannot be reached', 'check the network'],
  silent: ['does not answer', `${running} and that no firewall drops its traffic`],
  cut: ['closes the connection without answering', `${running} and that tls and sasl are as this listener needs`],
  tls: ['expects TLS', 'set tls'],
  plaintext: ['does not speak TLS', 'remove tls'],
  forbidden: ['is link-local, or not among the allowed addresses', "add it to the operator's allowedAddresses"],
  untrusted: ['has a certificate from an authority that is not trusted', 'set tls.ca to that authority'],
  expired: ['has a certificate that has expired or is not valid yet', 'renew it'],
  misnamed: ['has a certificate for another host name', 'add this name to it'],
  unwelcome: ['refuses the TLS handshake', 'set tls.client to a certificate that it trusts'],
  foreign: ['speaks another protocol', 'check the port'],
  hungUp: ['was disconnected', 'try again'],
};

const needsAPerson = new Set<EndReason>(['forbidden', 'untrusted', 'expired', 'misnamed', 'unwelcome']);

export function endingOf(reason: EndReason) {
  const [fact, cure] = endings[reason];
  return { fact, cure, kind: needsAPerson.has(reason) ? ('Denied' as const) : ('Unreachable' as const) };
}
