/** Resolves the value of a setting from environment variables, ConfigMaps and Secrets, as the kubelet would. */
import type { ConfigMap, Container, Secret } from '../../api/kubernetes.ts';
import type { SecretEntry } from '../../api/security.ts';
import { normalizeSecret } from '../files.ts';
import type { ObjectFinder } from './object-finder.ts';

/** These two limits bound the work of expanding `$(NAME)` references. A value that exceeds one counts as unreadable. */
const MAX_EXPANSION_DEPTH = 2;
const MAX_EXPANSION_PARTS = 32;

export interface ResolvedValue {
  /** The text is absent if the value cannot be read. */
  text?: string | undefined;
  /** The Secret and key that contain the value, if it comes from a Secret. */
  secret?: SecretEntry;
  /** The Secret is in KEDA's namespace, so a Secret of the same name in the pod's namespace is a different one. */
  inKedaNamespace?: boolean;
  /** Where the value comes from, as it is written in messages. */
  origin: string;
}

type EnvFromEntry = NonNullable<Container['envFrom']>[number];

function sourceOf({ secretRef, configMapRef }: EnvFromEntry): {
  kind: 'Secret' | 'ConfigMap';
  name: string | undefined;
} {
  return secretRef ? { kind: 'Secret', name: secretRef.name } : { kind: 'ConfigMap', name: configMapRef?.name };
}

export class ValueResolver {
  readonly #finder: ObjectFinder;
  readonly #namespace: string | undefined;

  constructor(finder: ObjectFinder, namespace: string | undefined) {
    this.#finder = finder;
    this.#namespace = namespace;
  }

  async fromSecret(secretName: string, key: string): Promise<ResolvedValue> {
    const secret: Secret | undefined = await this.#finder.get('Secret', secretName, this.#namespace);
    const encoded = secret && normalizeSecret(secret).data?.[key];
    const text = encoded && Buffer.from(encoded, 'base64').toString();
    return { text, secret: { secretName, key }, origin: `key ${key} of Secret ${secretName}` };
  }

  async fromConfigMap(name: string, key: string): Promise<ResolvedValue> {
    const configMap: ConfigMap | undefined = await this.#finder.get('ConfigMap', name, this.#namespace);
    const text = configMap?.data?.[key];
    return { text: typeof text === 'string' ? text : undefined, origin: `key ${key} of ConfigMap ${name}` };
  }

  /** Returns the names of the container's variables, and the `envFrom` sources that were not found. */
  async variableNames({ env = [], envFrom = [] }: Container): Promise<{ names: string[]; unreadable: string[] }> {
    const names = env.map(({ name }) => name);
    const unreadable: string[] = [];
    for (const { prefix = '', secretRef, configMapRef } of envFrom) {
      const kind = secretRef ? 'Secret' : 'ConfigMap';
      const name = secretRef?.name ?? configMapRef?.name ?? '';
      const source: Secret | undefined = await this.#finder.get(kind, name, this.#namespace);
      if (!source) unreadable.push(`${kind} ${name}`);
      names.push(...Object.keys({ ...source?.data, ...source?.stringData }).map((key) => prefix + key));
    }
    return { names, unreadable };
  }

  /** As in the kubelet, `env` takes precedence over `envFrom`, and within each list the last entry wins. */
  async fromVariable(container: Container | undefined, name: string, depth = 0): Promise<ResolvedValue> {
    const { env = [], envFrom = [] } = container ?? {};
    const origin = `the variable ${name}`;
    const index = env.findLastIndex((it) => it.name === name);
    const entry = env[index];
    if (!entry) return this.#fromEnvSources(envFrom, name, origin);

    const { secretKeyRef, configMapKeyRef } = entry.valueFrom ?? {};
    if (secretKeyRef) return this.fromSecret(secretKeyRef.name ?? '', secretKeyRef.key);
    if (configMapKeyRef) return this.fromConfigMap(configMapKeyRef.name ?? '', configMapKeyRef.key);
    if (entry.value === undefined) return { origin };
    // A value can refer only to the variables that are defined before it.
    const scope = { name, env: env.slice(0, index), envFrom };
    return { text: await this.#expand(entry.value, scope, depth), origin };
  }

  async #fromEnvSources(envFrom: EnvFromEntry[], name: string, origin: string): Promise<ResolvedValue> {
    for (const entry of envFrom.toReversed()) {
      const { prefix = '' } = entry;
      if (!name.startsWith(prefix)) continue;
      const { kind, name: sourceName = '' } = sourceOf(entry);
      // A source that was not found may set the variable too, and would take precedence over the earlier sources.
      const source = await this.#finder.get(kind, sourceName, this.#namespace);
      if (!source) return { origin: `${origin}, which ${kind} ${sourceName} may set,` };
      const key = name.slice(prefix.length);
      const value =
        kind === 'Secret' ? await this.fromSecret(sourceName, key) : await this.fromConfigMap(sourceName, key);
      if (value.text !== undefined) return value;
    }
    return { origin };
  }

  /**
   * Expands `$(NAME)` references and the escape `$$`. A reference to a Secret makes the whole text unreadable, because
   * the expanded text might be printed.
   */
  async #expand(text: string, scope: Container, depth: number): Promise<string | undefined> {
    const parts = text.split(/(\$\$|\$\([^)]+\))/);
    if (parts.length > 1 && (depth > MAX_EXPANSION_DEPTH || parts.length > MAX_EXPANSION_PARTS)) return undefined;
    const expanded = await Promise.all(
      parts.map(async (part, index) => {
        // `split` puts the literal text at even indexes, and the matches at odd indexes.
        if (index % 2 === 0) return part;
        if (part === '$$') return '$';
        const value = await this.fromVariable(scope, part.slice('$('.length, -')'.length), depth + 1);
        return value.secret ? undefined : value.text;
      }),
    );
    return expanded.includes(undefined) ? undefined : expanded.join('');
  }
}
