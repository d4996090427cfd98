/** Opens a socket to an allowed address, and names what went wrong with one. */
import { lookup } from 'node:dns';
import { connect, isIP, type LookupFunction, Socket } from 'node:net';
import { connect as connectTls, type SecureContext } from 'node:tls';
import type { Address } from '../../api/address.ts';
import type { AddressRule } from '../../api/allowed-addresses.ts';

export interface Route {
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
const forbidden = () => Object.assign(new Error('the address is not allowed'), { code: FORBIDDEN });

const reasons: [code: RegExp, EndReason][] = [
  [new RegExp(FORBIDDEN), 'forbidden'],
  [/ECONNREFUSED/, 'refused'],
  [/ENOTFOUND|EAI_AGAIN/, 'unresolved'],
  [/ECONNRESET|EPIPE/, 'cut'],
  [/ETIMEDOUT/, 'silent'],
  [/ERR_SSL_.*ALERT/, 'unwelcome'],
  [/ERR_SSL_/, 'plaintext'],
  [/ALTNAME/, 'misnamed'],
  [/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/, 'expired'],
  [/CERT|UNABLE_TO_VERIFY|INVALID_CA/, 'untrusted'],
];

export const reasonOf = ({ code = '' }: NodeJS.ErrnoException) =>
  reasons.find(([pattern]) => pattern.test(code))?.[1] ?? 'unroutable';

/** The rule sees the very addresses that are connected to, so a name cannot resolve one way for it and another way after. */
const guardedLookup =
  (address: Address, allows: AddressRule): LookupFunction =>
  (host, options, done) =>
    lookup(host, { ...options, all: true }, (error, found) => {
      const allowed = error ? [] : found.filter(({ address: ip }) => allows(address, ip));
      done(error ?? (allowed.length > 0 ? null : forbidden()), allowed);
    });

export function openSocket(address: Address, { allows, tls }: Route, onConnect: () => void): Socket {
  const { host, port } = address;
  // Node looks up no literal address.
  if (isIP(host) && !allows(address, host)) return new Socket().destroy(forbidden());
  const options = { host, port, autoSelectFamily: true, lookup: guardedLookup(address, allows) };
  const socket = tls
    ? connectTls({ ...options, secureContext: tls, servername: isIP(host) ? undefined : host }, onConnect)
    : connect(options, onConnect);
  return socket.setNoDelay().setKeepAlive(true, 60_000);
}
