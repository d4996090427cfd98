/**
 * Building blocks for the schema of the resource: common field types, each with the validation that the API server
 * enforces.
 */
import { z } from 'zod';

export interface CelRule {
  rule: string;
  message: string;
  messageExpression?: string;
  fieldPath?: string;
}

/** Wraps CEL rules for zod's `.meta()`. Only the API server evaluates them; zod does not. */
export const rules = (...list: CelRule[]) => ({ 'x-kubernetes-validations': list });

/**
 * A string that must match a pattern. It uses a CEL rule rather than OpenAPI's `pattern`, because a rule can tell the
 * user how to correct the value, while `pattern` would only print the regular expression.
 */
export const text = (maxLength: number, pattern: string, message: string) =>
  z
    .string()
    .max(maxLength)
    .meta(rules({ rule: `self.matches(r'${pattern}')`, message }));

/** One line of text that is not empty and has no space at either end. */
export const plainText = (maxLength: number) =>
  text(
    maxLength,
    String.raw`^[^\s\p{Cc}]([^\p{Cc}]*[^\s\p{Cc}])?$`,
    'must be one line, not empty, with no space at either end',
  );

/** Kafka's limit on the length of a topic's name. */
const MAX_TOPIC_NAME_LENGTH = 249;

export const topicName = () =>
  text(
    MAX_TOPIC_NAME_LENGTH,
    String.raw`^((persistent://)?(\w[\w.=:-]*/){2})?(\.*[\w-][\w.-]*|\.{3,})$`,
    "is not a legal topic name: use only letters, digits, '.', '_' and '-'; on Pulsar, persistent://tenant/namespace/ may come first",
  );

/** CEL has no loop over a string, so the rule lists the positions that it checks. */
const CHECKED_POSITIONS = [...Array(16).keys()];
const DURATION_CHARACTERS = Array.from('0123456789.+hmsunµμ');

/**
 * CEL's `duration()` raises an error on text that is not a duration, and the API server prints that error before the
 * rule's own message. This expression therefore checks first that the text looks like a duration. It goes character by
 * character, because the API server's cost estimate rules out `matches` and `==` on an int-or-string.
 */
const LOOKS_LIKE_DURATION = [
  'type(self) in [string]',
  `${JSON.stringify(CHECKED_POSITIONS)}.all(i, i >= size(self) || self.charAt(i) in ${JSON.stringify(DURATION_CHARACTERS)})`,
  "(self.endsWith('h') || self.endsWith('m') || self.endsWith('s'))",
].join(' && ');

/** The CRD declares a duration as int-or-string, so that a bare `30` reaches the rule and gets its helpful message. */
export const duration = () =>
  z.string().meta({
    crd: { 'x-kubernetes-int-or-string': true },
    typeName: 'duration',
    ...rules({
      rule: `${LOOKS_LIKE_DURATION} && duration(self) >= duration('1s') && duration(self) <= duration('720h')`,
      message: 'must be a duration from 1s to 720h, with its unit: write 30s, 5m or 1h30m',
    }),
  });

export const count = (min: number, max: number) => z.int().min(min).max(max);

/**
 * A map of config keys to strings, numbers or booleans. A CRD has no type for "any scalar", so `plan/` checks the
 * values.
 */
export const settings = () =>
  z
    .record(
      z.string(),
      z
        .unknown()
        .meta({ crd: { 'x-kubernetes-preserve-unknown-fields': true }, typeName: 'string, number or boolean' }),
    )
    .meta({ maxProperties: 128 });

/**
 * Requires the items of a list to have different names. The list's map key already refuses every duplicate. The rule
 * only adds a message with the cure, and skips lists that are too long for the API server's cost budget.
 */
export const uniqueNames = (pluralNoun: string) => ({
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': ['name'],
  ...rules({
    rule: 'self.size() > 64 || self.all(a, self.exists_one(b, b.name == a.name))',
    message: `two ${pluralNoun} have one name: rename or remove one`,
  }),
});

export const time = () => z.string().meta({ format: 'date-time' });

/**
 * A reason in status. It is typed, so that the compiler catches a comparison with a reason that does not exist.
 * Any string is accepted when it is read, since another release may have written it.
 */
export const storedReason = <Reason extends string>() => z.string() as unknown as z.ZodType<Reason, Reason>;
