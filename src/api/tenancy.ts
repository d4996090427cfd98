/**
 * Decides what the chart's settings allow each namespace: whether it is trusted to change any topic, and which
 * addresses its resources may use.
 */
import { addressRule, type AddressRule } from './allowed-addresses.ts';

/** Matches the name of a namespace, or a prefix followed by `*`. */
export const NAMESPACE_PATTERN = /^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?|[a-z0-9-]{0,62}\*)$/;

const matches = (pattern: string, namespace: string) =>
  pattern.endsWith('*') ? namespace.startsWith(pattern.slice(0, -1)) : pattern === namespace;

export interface TenancySettings {
  /** The patterns of the namespaces that may change any topic. */
  trusted: string[];
  /** The addresses that are allowed in a namespace without a list of its own. */
  addresses: string;
  /** The allowed addresses by namespace pattern. Such a list replaces `addresses` rather than adding to it. */
  addressesByNamespace: Record<string, string[]>;
}

interface NamespaceAddressRule {
  pattern: string;
  allows: AddressRule;
}

export class Tenancy {
  readonly #trusted: string[];
  /**
   * These are sorted with the most specific pattern first: exact names, and then longer prefixes before shorter ones.
   */
  readonly #rules: NamespaceAddressRule[];
  readonly #general: NamespaceAddressRule;

  constructor({ trusted, addresses, addressesByNamespace }: TenancySettings) {
    const specificity = (pattern: string) => (pattern.endsWith('*') ? pattern.length : Number.MAX_SAFE_INTEGER);
    this.#trusted = trusted;
    this.#general = { pattern: '', allows: addressRule(addresses) };
    this.#rules = Object.entries(addressesByNamespace)
      .map(([pattern, list]) => ({ pattern, allows: addressRule(list.join()) }))
      .sort((one, other) => specificity(other.pattern) - specificity(one.pattern));
  }

  trusts(namespace: string): boolean {
    return this.#trusted.some((pattern) => matches(pattern, namespace));
  }

  /** Returns the rule for a namespace. Namespaces that get the same `pattern` have the same rule. */
  addressesOf(namespace: string): NamespaceAddressRule {
    return this.#rules.find(({ pattern }) => matches(pattern, namespace)) ?? this.#general;
  }
}
