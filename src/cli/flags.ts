/** The flags that every command takes. */
import { InvalidArgumentError, Option } from 'commander';
import { SERVER_LIST } from '../api/address.ts';
import { ADMIN_URL } from '../api/brokers/pulsar.ts';

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

export const wholeNumber = (most: number) => (text: string) => {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
};

const matching = (pattern: string, what: string) => (text: string) => {
  if (new RegExp(pattern).test(text)) return text;
  throw new InvalidArgumentError(`It must be ${what}.`);
};

const RARE = ['cluster', 'user', 'token', 'as', 'as-group', 'as-uid', 'request-timeout', 'cache-dir']
  .concat('certificate-authority', 'client-certificate', 'client-key', 'tls-server-name')
  .map((name) => `--${name} <value>`)
  .concat('-s, --server <url>', '-v, --v <level>', '--insecure-skip-tls-verify <boolean>');

/** Passed on to kubectl as they are. */
export const kubectlOptions = [
  new Option('-n, --namespace <name>', 'the namespace'),
  new Option('--context <name>', 'the kubeconfig context'),
  new Option('--kubeconfig <file>', "the kubeconfig; kubectl's other flags for connecting work too"),
  ...RARE.map((flags) => new Option(flags).hideHelp()),
].map((option) => option.argParser(repeated));

export function kubectlFlags(values: Record<string, unknown>): string[] {
  return kubectlOptions.flatMap((option) => {
    const given = (values[option.attributeName()] ?? []) as string[];
    return given.map((value) => `--${option.name()}=${value}`);
  });
}

export const ownOptions = [
  new Option('-o, --output <format>', 'print JSON').choices(['json']),
  new Option('--bootstrap-server <host:port>', "reach Kafka here, in place of the resource's address").argParser(
    matching(SERVER_LIST, 'host:port, or several separated by commas'),
  ),
  new Option('--admin-url <url>', 'the same for Pulsar').argParser(
    matching(ADMIN_URL, 'a URL such as http://localhost:8080'),
  ),
  new Option('--plaintext', "connect without the resource's TLS and login"),
];

/** kubectl takes `-n=shop` for `-n shop`, and a bare switch for `=true`. */
export const asKubectlReads = (argument: string) =>
  argument.replace(/^(-[a-z])=/, '$1').replace(/^--insecure-skip-tls-verify$/, '$&=true');
