/** Which addresses a resource may make the operator connect to. */
import { BlockList, isIP } from 'node:net';
import type { Address } from './address.ts';

/** Whether the operator may connect to an address that resolves to `ip`. */
export type AddressRule = (address: Address, ip: string) => boolean;

const familyOf = (ip: string) => (isIP(ip) === 6 ? 'ipv6' : 'ipv4');

function subnets(...list: string[]): (ip: string) => boolean {
  const blocks = new BlockList();
  for (const [base = '', prefix] of list.map((subnet) => subnet.split('/'))) {
    if (prefix === undefined) blocks.addAddress(base, familyOf(base));
    else blocks.addSubnet(base, Number(prefix), familyOf(base));
  }
  return (ip) => blocks.check(ip, familyOf(ip));
}

/** Where clouds serve a node's credentials. The last is not link-local by its prefix, but is used as if it were. */
const isLinkLocal = subnets('169.254.0.0/16', 'fe80::/10', 'fd00:ec2::/32');

interface Entry {
  matches(address: Address, ip: string): boolean;
  linkLocal: boolean;
}

const canonical = (host: string) => host.toLowerCase().replace(/\.$/, '');

function entryOf(text: string): Entry {
  const [, base = '', prefix = '0'] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
  if (isIP(base) && Number(prefix) <= (isIP(base) === 4 ? 32 : 128)) {
    const contains = subnets(text);
    return { matches: (_, ip) => contains(ip), linkLocal: isLinkLocal(base) };
  }
  const [, wildcard, name, port] = /^(\*)?(\.?[\w-]+(?:\.[\w-]+)*)\.?(?::(\d+))?$/.exec(text.toLowerCase()) ?? [];
  if (name === undefined || name.startsWith('.') !== Boolean(wildcard)) {
    throw new Error(`"${text}" is not an address: write kafka.prod.svc:9092, *.prod.svc or 10.0.0.0/8`);
  }
  const named = (host: string) => (wildcard ? host.endsWith(name) : host === name);
  return {
    matches: (address) => named(canonical(address.host)) && (port === undefined || Number(port) === address.port),
    linkLocal: false,
  };
}

/** An empty list allows all but link-local addresses. Those need an entry that is itself link-local. */
export function addressRule(list: string): AddressRule {
  const entries = list
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(entryOf);
  return (address, ip) => {
    const matching = entries.filter((entry) => entry.matches(address, ip));
    if (isLinkLocal(ip)) return matching.some(({ linkLocal }) => linkLocal);
    return entries.length === 0 || matching.length > 0;
  };
}
