/** What the chart allows each namespace. */
import { addressRule, type AddressRule } from './allowed-addresses.ts';

/** A namespace, or with a final `*` all that begin alike. */
export const NAMESPACE_PATTERN = /^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?|[a-z0-9-]{0,62}\*)$/;

const matches = (pattern: string, namespace: string) =>
  pattern.endsWith('*') ? namespace.startsWith(pattern.slice(0, -1)) : pattern === namespace;

export interface TenancySettings {
  trusted: string[];
  /** Lists of addresses. One for a namespace replaces the general one. */
  addresses: string;
  addressesByNamespace: Record<string, string[]>;
}

export class Tenancy {
  readonly #trusted: string[];
  /** The most specific first. */
  readonly #rules: { pattern: string; allows: AddressRule }[];
  readonly #general: { pattern: string; allows: AddressRule };

  constructor({ trusted, addresses, addressesByNamespace }: TenancySettings) {
    const rank = (pattern: string) => (pattern.endsWith('*') ? pattern.length : Number.MAX_SAFE_INTEGER);
    this.#trusted = trusted;
    this.#general = { pattern: '', allows: addressRule(addresses) };
    this.#rules = Object.entries(addressesByNamespace)
      .map(([pattern, list]) => ({ pattern, allows: addressRule(list.join()) }))
      .sort((one, other) => rank(other.pattern) - rank(one.pattern));
  }

  trusts(namespace: string): boolean {
    return this.#trusted.some((pattern) => matches(pattern, namespace));
  }

  /** Namespaces with the same `pattern` have the same rule. */
  addressesOf(namespace: string): { pattern: string; allows: AddressRule } {
    return this.#rules.find(({ pattern }) => matches(pattern, namespace)) ?? this.#general;
  }
}
