/** The kinds of field that the spec is made of, with the rules that the API server enforces on each. */
import { z } from 'zod';

export interface Rule {
  rule: string;
  message: string;
  messageExpression?: string;
  fieldPath?: string;
}

/** CEL rules, for `.meta()`. Only the API server runs them. */
export const rules = (...list: Rule[]) => ({ 'x-kubernetes-validations': list });

/** A `pattern` would show users the expression; a rule can tell them the cure. */
export const text = (maxLength: number, pattern: string, message: string) =>
  z
    .string()
    .max(maxLength)
    .meta(rules({ rule: `self.matches(r'${pattern}')`, message }));

export const plainText = (maxLength: number) =>
  text(
    maxLength,
    String.raw`^[^\s\p{Cc}]([^\p{Cc}]*[^\s\p{Cc}])?$`,
    'must be one line, not empty, with no space at either end',
  );

export const topicName = () =>
  text(
    249,
    String.raw`^((persistent://)?(\w[\w.=:-]*/){2})?(\.*[\w-][\w.-]*|\.{3,})$`,
    "is not a legal topic name: use only letters, digits, '.', '_' and '-'; on Pulsar, persistent://tenant/namespace/ may come first",
  );

/**
 * `duration()` fails on what is none, and the API server then prints that error before our advice. So the look of the text is
 * checked first. That is done by character, since the API server's estimate of cost rules out `matches` and `==` on an int-or-string.
 */
const LOOKS_LIKE_DURATION = [
  'type(self) in [string]',
  `${JSON.stringify([...Array(16).keys()])}.all(i, i >= size(self) || self.charAt(i) in ${JSON.stringify(Array.from('0123456789.+hmsunµμ'))})`,
  "(self.endsWith('h') || self.endsWith('m') || self.endsWith('s'))",
].join(' && ');

/** Declared int-or-string so that a bare `30` reaches the rule and gets its advice. */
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

/** A CRD has no type for "any scalar", so `plan/` checks the values. */
export const settings = () =>
  z
    .record(
      z.string(),
      z
        .unknown()
        .meta({ crd: { 'x-kubernetes-preserve-unknown-fields': true }, typeName: 'string, number or boolean' }),
    )
    .meta({ maxProperties: 128 });

/** The list's key refuses every duplicate. The rule adds the cure, for lists short enough to afford it. */
export const uniqueNames = (what: string) => ({
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': ['name'],
  ...rules({
    rule: 'self.size() > 64 || self.all(a, self.exists_one(b, b.name == a.name))',
    message: `two ${what} have one name: rename or remove one`,
  }),
});

export const time = () => z.string().meta({ format: 'date-time' });

/**
 * A reason in status. It is typed, so that the compiler catches a comparison with a reason that does not exist.
 * Any string is accepted when it is read, since another release may have written it.
 */
export const storedReason = <Reason extends string>() => z.string() as unknown as z.ZodType<Reason, Reason>;
