/**
 * Implements the setting `allowedAddresses`, which limits the addresses that a resource can make the operator connect
 * to.
 */
import { BlockList, isIP } from 'node:net';
import type { Address } from './address.ts';

/** Whether the operator may connect to an address that resolves to `ip`. */
export type AddressRule = (address: Address, ip: string) => boolean;

const familyOf = (ip: string) => (isIP(ip) === 6 ? 'ipv6' : 'ipv4');

function subnetMatcher(...subnets: string[]): (ip: string) => boolean {
  const blocks = new BlockList();
  for (const [base = '', prefix] of subnets.map((subnet) => subnet.split('/'))) {
    if (prefix === undefined) blocks.addAddress(base, familyOf(base));
    else blocks.addSubnet(base, Number(prefix), familyOf(base));
  }
  return (ip) => blocks.check(ip, familyOf(ip));
}

/**
 * Clouds serve a node's credentials on link-local addresses. The last range is not link-local by its prefix, but AWS
 * uses it in the same way.
 */
const isLinkLocal = subnetMatcher('169.254.0.0/16', 'fe80::/10', 'fd00:ec2::/32');

interface AllowlistEntry {
  matches(address: Address, ip: string): boolean;
  /** Whether the entry is itself a link-local address or subnet. */
  linkLocal: boolean;
}

const canonicalHost = (host: string) => host.toLowerCase().replace(/\.$/, '');

/** Parses an IP address, a subnet, or a host name that may have a leading `*.` and a port. */
function parseEntry(text: string): AllowlistEntry {
  const [, base = '', prefix = '0'] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
  const addressBits = isIP(base) === 4 ? 32 : 128;
  if (isIP(base) && Number(prefix) <= addressBits) {
    const contains = subnetMatcher(text);
    return { matches: (_, ip) => contains(ip), linkLocal: isLinkLocal(base) };
  }
  const [, wildcard, name, port] = /^(\*)?(\.?[\w-]+(?:\.[\w-]+)*)\.?(?::(\d+))?$/.exec(text.toLowerCase()) ?? [];
  if (name === undefined || name.startsWith('.') !== Boolean(wildcard)) {
    throw new Error(`"${text}" is not an address: write kafka.prod.svc:9092, *.prod.svc or 10.0.0.0/8`);
  }
  const matchesName = (host: string) => (wildcard ? host.endsWith(name) : host === name);
  return {
    matches: (address) =>
      matchesName(canonicalHost(address.host)) && (port === undefined || Number(port) === address.port),
    linkLocal: false,
  };
}

/**
 * Builds the rule for a list of entries. An empty list allows every address that is not link-local. A link-local
 * address is allowed only by an entry that is itself link-local.
 */
export function addressRule(list: string): AddressRule {
  const entries = list
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(parseEntry);
  return (address, ip) => {
    const matching = entries.filter((entry) => entry.matches(address, ip));
    if (isLinkLocal(ip)) return matching.some(({ linkLocal }) => linkLocal);
    return entries.length === 0 || matching.length > 0;
  };
}
