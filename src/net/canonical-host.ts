/** Normalises IP addresses, so that the address of a group member can be matched with that of a pod. */
import { isIPv6, SocketAddress } from 'node:net';

/**
 * Writes a member's address as Kubernetes writes a pod's (RFC 5952), so that the two can be compared as text. Brokers
 * print IPv6 addresses as Java does: uncompressed, and perhaps with a zone or in brackets. Other text is left as it is.
 */
export function canonicalHost(host: string): string {
  const address = host.replace(/^\[(.*)\]$/, '$1').replace(/%.*/, '');
  if (!isIPv6(address)) return host;
  const compressed = new SocketAddress({ address, family: 'ipv6' }).address;
  // A dual-stack listener may show an IPv4 client under a mapped address.
  return compressed.replace(/^::ffff:(?=\d+\.)/, '');
}
