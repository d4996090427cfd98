/** Reaches Kubernetes through kubectl itself, so flags, logins and the reading of files are exactly kubectl's. */
import { execa } from 'execa';
import type { KubeObject } from '../api/kubernetes.ts';
import { API_GROUP, PLURAL } from '../api/names.ts';
import { withDefaults, type Resource } from '../api/resource.ts';
import { withRunningInputs } from '../api/running-inputs.ts';
import { Exit, Failure } from './outcome.ts';

export const RESOURCES = `${PLURAL}.${API_GROUP}`;

/** kubectl failed. The message is its own. */
export class KubectlFailure extends Failure {
  is(reason: 'NotFound' | 'Forbidden'): boolean {
    return this.message.includes(`(${reason})`);
  }
}

/** Gives `undefined` in place of one kind of refusal. */
export const unless = (reason: 'NotFound' | 'Forbidden') => (error: unknown) => {
  if (error instanceof KubectlFailure && error.is(reason)) return undefined;
  throw error;
};

export function unlessUnknownKind(error: unknown): undefined {
  if (!(error instanceof KubectlFailure && error.message.includes("doesn't have a resource type"))) throw error;
}

/** Without the kind that `kubectl get -o name` puts before it. */
export const bareName = (name: string | undefined) => name?.replace(/^(ocg|orderedconsumergroups?[^/]*)\//i, '');

export interface Choice {
  name?: string | undefined;
  allNamespaces?: boolean | undefined;
  selector?: string | undefined;
}

export class Kubectl {
  readonly #flags: string[];

  constructor(flags: string[]) {
    this.#flags = flags;
  }

  /** A later flag wins, so this overrides the user's. */
  in(namespace: string): Kubectl {
    return new Kubectl([...this.#flags, `--namespace=${namespace}`]);
  }

  /** Without `input`, kubectl reads the user's own. */
  async run(args: string[], input?: string): Promise<string> {
    const source = input === undefined ? ({ stdin: 'inherit' } as const) : { input };
    const result = await execa('kubectl', [...this.#flags, ...args], { ...source, reject: false });
    if (!result.failed) return result.stdout;
    if (result.code === 'ENOENT') throw new Failure(Exit.usage, 'kubectl is not on the PATH: install it');
    if (result.isMaxBuffer) throw new Failure(Exit.usage, "kubectl's answer is over 100 MB: choose fewer objects");
    // execa's own message quotes the flags, and one may be a token. kubectl's log lines only repeat its error.
    const said = result.stderr.split('\n').filter((line) => !/^[EWI]\d{4} /.test(line));
    throw new KubectlFailure(Exit.unchecked, said.join('\n').replace(/^error: /, ''));
  }

  async json<T>(args: string[], input?: string): Promise<T> {
    return JSON.parse(await this.run(['--output=json', ...args], input)) as T;
  }

  get<T extends KubeObject>(kind: string, name: string): Promise<T | undefined> {
    return this.json<T>(['get', '--', kind, name]).catch(unless('NotFound'));
  }

  async list<T extends KubeObject>(kinds: string, { allNamespaces, selector }: Choice = {}): Promise<T[]> {
    const flags = [...(allNamespaces ? ['--all-namespaces'] : []), ...(selector ? [`--selector=${selector}`] : [])];
    return (await this.json<{ items: T[] }>(['get', kinds, ...flags])).items;
  }

  /** The named resource, or else all that are chosen. None is a failure, since a check of nothing must not pass. */
  async resources(choice: Choice): Promise<Resource[]> {
    const name = bareName(choice.name);
    const found = (await this.list<Resource>(RESOURCES, choice)).filter((it) => !name || it.metadata.name === name);
    if (found.length > 0) return found.map(withDefaults).map(withRunningInputs);
    const cure = choice.allNamespaces ? 'see kubectl get ocg -A' : 'name its namespace with -n, or use -A';
    throw new Failure(Exit.usage, `no OrderedConsumerGroup ${name ? `"${name}" ` : ''}was found: ${cure}`);
  }
}
