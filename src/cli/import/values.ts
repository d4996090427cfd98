/** Follows a setting through variables, ConfigMaps and Secrets. */
import type { ConfigMap, Container, Secret } from '../../api/kubernetes.ts';
import type { SecretEntry } from '../../api/security.ts';
import { asStored } from '../files.ts';
import type { Inventory } from './inventory.ts';

export interface Value {
  /** Absent if it cannot be read. */
  text?: string | undefined;
  /** Where it is, if that is a Secret. */
  secret?: SecretEntry;
  /** That Secret is in KEDA's namespace, so a pod's Secret of the same name is another. */
  shared?: boolean;
  /** For messages. */
  origin: string;
}

export class Values {
  readonly #inventory: Inventory;
  readonly #namespace: string | undefined;

  constructor(inventory: Inventory, namespace: string | undefined) {
    this.#inventory = inventory;
    this.#namespace = namespace;
  }

  async inSecret(secretName: string, key: string): Promise<Value> {
    const secret: Secret | undefined = await this.#inventory.get('Secret', secretName, this.#namespace);
    const stored = secret && asStored(secret).data?.[key];
    const text = stored && Buffer.from(stored, 'base64').toString();
    return { text, secret: { secretName, key }, origin: `key ${key} of Secret ${secretName}` };
  }

  async inConfigMap(name: string, key: string): Promise<Value> {
    const map: ConfigMap | undefined = await this.#inventory.get('ConfigMap', name, this.#namespace);
    const text = map?.data?.[key];
    return { text: typeof text === 'string' ? text : undefined, origin: `key ${key} of ConfigMap ${name}` };
  }

  /** The container's variables, and the sources of further ones that cannot be read. */
  async namesIn({ env = [], envFrom = [] }: Container): Promise<{ names: string[]; unreadable: string[] }> {
    const names = env.map(({ name }) => name);
    const unreadable: string[] = [];
    for (const { prefix = '', secretRef, configMapRef } of envFrom) {
      const kind = secretRef ? 'Secret' : 'ConfigMap';
      const name = secretRef?.name ?? configMapRef?.name ?? '';
      const source: Secret | undefined = await this.#inventory.get(kind, name, this.#namespace);
      if (!source) unreadable.push(`${kind} ${name}`);
      names.push(...Object.keys({ ...source?.data, ...source?.stringData }).map((key) => prefix + key));
    }
    return { names, unreadable };
  }

  /** As the kubelet would give it: `env` over `envFrom`, and in each the last one. */
  async variable(container: Container | undefined, name: string, depth = 0): Promise<Value> {
    const { env = [], envFrom = [] } = { ...container };
    const [at, origin] = [env.findLastIndex((it) => it.name === name), `the variable ${name}`];
    const { value, valueFrom: { secretKeyRef, configMapKeyRef } = {} } = { ...env[at] };
    if (secretKeyRef) return this.inSecret(secretKeyRef.name ?? '', secretKeyRef.key);
    if (configMapKeyRef) return this.inConfigMap(configMapKeyRef.name ?? '', configMapKeyRef.key);
    if (value !== undefined)
      return { text: await this.#expand(value, { name, env: env.slice(0, at), envFrom }, depth), origin };
    if (at >= 0) return { origin };

    for (const { prefix = '', secretRef, configMapRef } of envFrom.toReversed()) {
      if (!name.startsWith(prefix)) continue;
      const [kind, source = ''] = secretRef
        ? (['Secret', secretRef.name] as const)
        : (['ConfigMap', configMapRef?.name] as const);
      // One that cannot be read may hold it too, and would win.
      if (!(await this.#inventory.get(kind, source, this.#namespace)))
        return { origin: `${origin}, which ${kind} ${source} may set,` };
      const found = await (secretRef
        ? this.inSecret(source, name.slice(prefix.length))
        : this.inConfigMap(source, name.slice(prefix.length)));
      if (found.text !== undefined) return found;
    }
    return { origin };
  }

  /** Nothing of a Secret is spliced into a text, which might then be printed. */
  async #expand(text: string, earlier: Container, depth: number): Promise<string | undefined> {
    const parts = text.split(/(\$\$|\$\([^)]+\))/);
    if (parts.length > 1 && (depth > 2 || parts.length > 32)) return undefined;
    const expanded = await Promise.all(
      parts.map(async (part, at) => {
        if (at % 2 === 0 || part === '$$') return at % 2 === 0 ? part : '$';
        const { text: inner, secret } = await this.variable(earlier, part.slice(2, -1), depth + 1);
        return secret ? undefined : inner;
      }),
    );
    return expanded.includes(undefined) ? undefined : expanded.join('');
  }
}
