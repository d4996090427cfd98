/**
 * Finds the cluster and the user, as kubectl does.
 * client-node's KubeConfig would do it, but importing it loads every generated API class: 40 MiB for good.
 */
import { existsSync, readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { parse, YAMLError } from 'yaml';
import { z } from 'zod';

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

/** Files that a kubeconfig names are relative to its folder. */
function kubeconfigSchema(folder: string) {
  const text = z.string().optional();
  const file = text.transform((path) => (path ? resolve(folder, path) : undefined)).optional();
  const command = z.string().transform((path) => (/[\\/]/.test(path) ? resolve(folder, path) : path));
  const unsupported = (cure: string) => z.null({ error: `not supported: ${cure}` }).optional();
  const cluster = z.object({
    server: z.url({ protocol: /^https?$/ }),
    'certificate-authority': file,
    'certificate-authority-data': text,
    'insecure-skip-tls-verify': z.boolean().optional(),
    'tls-server-name': text,
    'proxy-url': unsupported('run `kubectl proxy`, and use its address as the server'),
  });
  const user = z.object({
    token: text,
    tokenFile: file,
    'client-certificate': file,
    'client-certificate-data': text,
    'client-key': file,
    'client-key-data': text,
    exec: z.looseObject({ command }).nullish(),
    as: text,
    'as-groups': z.array(z.string()).nullish(),
    'auth-provider': unsupported('use an exec plugin'),
    username: unsupported('use a token, a client certificate or an exec plugin'),
  });
  return { cluster, user, context: z.object({ cluster: z.string(), user: text }) };
}

type Schemas = ReturnType<typeof kubeconfigSchema>;

export interface Access {
  cluster: z.infer<Schemas['cluster']>;
  user: z.infer<Schemas['user']>;
}

/** Entries are checked only when used, so an odd context that is not the current one does no harm. */
const entries = z.array(z.looseObject({ name: z.string() })).nullish();
const outline = z.object({
  'current-context': z.string().nullish(),
  contexts: entries,
  clusters: entries,
  users: entries,
});

type Kubeconfig = z.infer<typeof outline> & { path: string };

/** Tries KUBECONFIG, then ~/.kube/config, then the pod's service account. It never guesses an address. */
export function findAccess(env: NodeJS.ProcessEnv): Access {
  if (env.KUBECONFIG) {
    const paths = env.KUBECONFIG.split(delimiter).filter((path) => existsSync(path));
    if (paths.length === 0) throw new Error(`KUBECONFIG is "${env.KUBECONFIG}", but there is no such file`);
    return currentContext(paths.map(read));
  }
  const usual = join(env.HOME ?? homedir(), '.kube', 'config');
  if (existsSync(usual)) return currentContext([read(usual)]);
  if (env.KUBERNETES_SERVICE_HOST) return inCluster(env.KUBERNETES_SERVICE_HOST, env.KUBERNETES_SERVICE_PORT);
  throw new Error(`no Kubernetes cluster is configured: set KUBECONFIG, create ${usual}, or run in a pod`);
}

function inCluster(host: string, port = '443'): Access {
  const tokenFile = join(SERVICE_ACCOUNT, 'token');
  if (!existsSync(tokenFile)) throw new Error(`${tokenFile} is missing: set automountServiceAccountToken on the pod`);
  return {
    cluster: {
      server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
      'certificate-authority': join(SERVICE_ACCOUNT, 'ca.crt'),
    },
    user: { tokenFile },
  };
}

function read(path: string): Kubeconfig {
  try {
    // A pretty error would quote the line, which may hold a token.
    const document: unknown = parse(readFileSync(path, 'utf8'), { prettyErrors: false });
    return { ...check(outline, document ?? {}, path), path };
  } catch (error) {
    throw error instanceof YAMLError ? new Error(`${path} is not valid YAML: ${error.message}`) : error;
  }
}

/** Of several files, the first that sets a value or defines a name wins. */
function currentContext(files: Kubeconfig[]): Access {
  const current = files.map((file) => file['current-context']).find(Boolean);
  if (!current) throw new Error('the kubeconfig has no current context: run `kubectl config use-context`');
  const context = lookUp(files, 'context', current);
  return {
    cluster: lookUp(files, 'cluster', context.cluster),
    user: context.user ? lookUp(files, 'user', context.user) : {},
  };
}

function lookUp<Part extends keyof Schemas>(files: Kubeconfig[], part: Part, name: string): z.infer<Schemas[Part]> {
  for (const file of files) {
    const entry = file[`${part}s` as const]?.find((candidate) => candidate.name === name);
    const schema = kubeconfigSchema(dirname(file.path))[part];
    if (entry) return check(schema, entry[part] ?? {}, `${file.path}, ${part} "${name}"`) as z.infer<Schemas[Part]>;
  }
  throw new Error(`the kubeconfig has no ${part} "${name}"`);
}

function check<Schema extends z.ZodType>(schema: Schema, value: unknown, where: string): z.infer<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) => [...path.map(String), message].join(': '));
  throw new Error(`${where}: ${faults.join('; ')}`);
}
