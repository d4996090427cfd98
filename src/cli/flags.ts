/** The flags that every command of the plugin takes, and the parsers for flag values. */
import { InvalidArgumentError, Option } from 'commander';
import { SERVER_LIST } from '../api/address.ts';
import { ADMIN_URL } from '../api/brokers/pulsar.ts';

/** Collects the values of a flag that may be given several times. */
export const collectValues = (value: string, earlier: string[] = []) => [...earlier, value];

export const wholeNumberUpTo = (max: number) => (text: string) => {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= max) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${max}.`);
};

/** Parses a partition or an offset. */
export function wholeNumberFromZero(text: string): number {
  if (/^\d+$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a whole number, starting at 0.');
}

const textMatching = (pattern: string, description: string) => (text: string) => {
  if (new RegExp(pattern).test(text)) return text;
  throw new InvalidArgumentError(`It must be ${description}.`);
};

/** kubectl's less common connection flags. They are accepted, but left out of the help to keep it short. */
const HIDDEN_KUBECTL_FLAGS = [
  '--cluster <value>',
  '--user <value>',
  '--token <value>',
  '--as <value>',
  '--as-group <value>',
  '--as-uid <value>',
  '--request-timeout <value>',
  '--cache-dir <value>',
  '--certificate-authority <value>',
  '--client-certificate <value>',
  '--client-key <value>',
  '--tls-server-name <value>',
  '-s, --server <url>',
  '-v, --v <level>',
  '--insecure-skip-tls-verify <boolean>',
];

/** These flags are passed on to kubectl unchanged. */
export const kubectlOptions = [
  new Option('-n, --namespace <name>', 'the namespace to use'),
  new Option('--context <name>', 'the kubeconfig context to use'),
  new Option('--kubeconfig <file>', "the kubeconfig file to use; kubectl's other connection flags work too"),
  ...HIDDEN_KUBECTL_FLAGS.map((flags) => new Option(flags).hideHelp()),
].map((option) => option.argParser(collectValues));

/** Turns the parsed values of `kubectlOptions` back into arguments for kubectl. */
export function kubectlFlags(values: Record<string, unknown>): string[] {
  return kubectlOptions.flatMap((option) => {
    const given = (values[option.attributeName()] ?? []) as string[];
    return given.map((value) => `--${option.name()}=${value}`);
  });
}

export const pluginOptions = [
  new Option('-o, --output <format>', 'print the result as JSON').choices(['json']),
  new Option('--bootstrap-server <host:port>', "connect to Kafka at this address instead of the resource's").argParser(
    textMatching(SERVER_LIST, 'host:port, or several separated by commas'),
  ),
  new Option('--admin-url <url>', "connect to Pulsar at this URL instead of the resource's").argParser(
    textMatching(ADMIN_URL, 'a URL such as http://localhost:8080'),
  ),
  new Option('--plaintext', "connect without the resource's TLS settings and credentials"),
];

/**
 * Rewrites two forms that kubectl accepts and commander does not: `-n=shop` for `-n shop`, and a boolean flag without a
 * value for `=true`.
 */
export const normalizeArgument = (argument: string) =>
  argument.replace(/^(-[a-z])=/, '$1').replace(/^--insecure-skip-tls-verify$/, '$&=true');
