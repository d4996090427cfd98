/**
 * The plugin's access to Kubernetes. It runs kubectl itself, so that flags, authentication and the parsing of files
 * behave exactly as they do in kubectl.
 */
import { execa } from 'execa';
import type { KubeObject } from '../api/kubernetes.ts';
import { API_GROUP, PLURAL } from '../api/names.ts';
import { withDefaults, type Resource } from '../api/resource.ts';
import { withRunningInputs } from '../api/running-inputs.ts';
import { CommandError, ExitCode, usageError } from './exit.ts';

/** The fully qualified name by which kubectl knows OrderedConsumerGroups. */
export const OCG_RESOURCE_TYPE = `${PLURAL}.${API_GROUP}`;

/** The start of a line of kubectl's own log, such as `E0101 `. */
const LOG_LINE = /^[EWI]\d{4} /;

/** kubectl exited with an error. The message is what kubectl printed. */
export class KubectlError extends CommandError {
  hasReason(reason: 'NotFound' | 'Forbidden'): boolean {
    return this.message.includes(`(${reason})`);
  }
}

const ignoreReason = (reason: 'NotFound' | 'Forbidden') => (error: unknown) => {
  if (error instanceof KubectlError && error.hasReason(reason)) return undefined;
  throw error;
};

// Each of these `catch` handlers turns one kind of error into `undefined`, and rethrows any other.
export const ignoreNotFound = ignoreReason('NotFound');
export const ignoreForbidden = ignoreReason('Forbidden');

export function ignoreUnknownKind(error: unknown): undefined {
  if (error instanceof KubectlError && error.message.includes("doesn't have a resource type")) return undefined;
  throw error;
}

/** Removes the kind that `kubectl get -o name` puts before a name, as in `ocg/users`. */
export const withoutKindPrefix = (name: string | undefined) =>
  name?.replace(/^(ocg|orderedconsumergroups?[^/]*)\//i, '');

/** The name argument and the flags `-A` and `-l`. */
export interface ResourceFilter {
  name?: string | undefined;
  allNamespaces?: boolean | undefined;
  selector?: string | undefined;
}

export class Kubectl {
  readonly #flags: string[];

  constructor(flags: string[]) {
    this.#flags = flags;
  }

  /** This overrides the user's `--namespace`, because kubectl uses the last value of a flag. */
  inNamespace(namespace: string): Kubectl {
    return new Kubectl([...this.#flags, `--namespace=${namespace}`]);
  }

  /** Returns kubectl's standard output. Without `input`, kubectl inherits the plugin's standard input. */
  async run(args: string[], input?: string): Promise<string> {
    const stdin = input === undefined ? ({ stdin: 'inherit' } as const) : { input };
    const result = await execa('kubectl', [...this.#flags, ...args], { ...stdin, reject: false });
    if (!result.failed) return result.stdout;
    if (result.code === 'ENOENT') throw usageError('kubectl is not on the PATH: install it');
    if (result.isMaxBuffer) throw usageError("kubectl's output is over 100 MB: select fewer objects");
    // execa's own message is not used, because it quotes the flags, which may include a token. kubectl's log lines are
    // dropped because they only repeat its error.
    const errorLines = result.stderr.split('\n').filter((line) => !LOG_LINE.test(line));
    throw new KubectlError(ExitCode.unchecked, errorLines.join('\n').replace(/^error: /, ''));
  }

  async json<T>(args: string[], input?: string): Promise<T> {
    return JSON.parse(await this.run(['--output=json', ...args], input)) as T;
  }

  get<T extends KubeObject>(kind: string, name: string): Promise<T | undefined> {
    return this.json<T>(['get', '--', kind, name]).catch(ignoreNotFound);
  }

  async list<T extends KubeObject>(kinds: string, { allNamespaces, selector }: ResourceFilter = {}): Promise<T[]> {
    const args = ['get', kinds];
    if (allNamespaces) args.push('--all-namespaces');
    if (selector) args.push(`--selector=${selector}`);
    const { items } = await this.json<{ items: T[] }>(args);
    return items;
  }

  /**
   * Returns the OrderedConsumerGroups that match the filter. It fails if there are none, because a command that has
   * checked nothing must not report success.
   */
  async findResources(filter: ResourceFilter): Promise<Resource[]> {
    const name = withoutKindPrefix(filter.name);
    const listed = await this.list<Resource>(OCG_RESOURCE_TYPE, filter);
    const found = listed.filter((it) => !name || it.metadata.name === name);
    if (found.length > 0) return found.map(withDefaults).map(withRunningInputs);
    const wanted = name ? `OrderedConsumerGroup "${name}"` : 'OrderedConsumerGroup';
    const cure = filter.allNamespaces ? 'see kubectl get ocg -A' : 'name its namespace with -n, or use -A';
    throw usageError(`no ${wanted} was found: ${cure}`);
  }
}
