/** What the application's own pod says of how it connects and where it starts. */
import type { Container } from '../../api/kubernetes.ts';
import type { SecretEntry } from '../../api/security.ts';
import type { Values } from './values.ts';
import type { Deployment } from './workload.ts';

/** Frameworks spell a client's settings in many ways, so these go by the words in a name or a value. */
const NAMES = {
  relevant: /PROTOCOL|KAFKA|BOOTSTRAP|BROKER|SSL|TLS|SASL|STORE|OFFSET/i,
  protocol: /(SECURITY|KAFKA).?PROTOCOL/i,
  tls: /(KAFKA|BROKER|CONSUMER).*(SSL|TLS|TRUST.?STORE|KEY.?STORE|CA.?(CERT|FILE|LOCATION))|^(USE.|ENABLE.)?(SSL|TLS)(.ENABLED?|.CA.*|.TRUST.?STORE.*)?$/i,
  sasl: /SASL/i,
  reset: /AUTO.?OFFSET.?RESET/i,
};
const VALUES = {
  tls: /^\s*(SASL_SSL|(kafka\+)?ssl:\/\/)/i,
  sasl: /^\s*SASL_(SSL|PLAINTEXT)/i,
  off: /^\s*(|0|false|no|none|off|disabled?)\s*$/i,
};
/** `name=value`, `--name value`, a bare `--name`, or a field of JSON. */
const INLINE = /--([\w.-]{1,200})(?:[= ](?!-)(\S*))?|([\w.-]{1,200})(?:=|"\s*:\s*"?)([^\s",}]*)/g;

/** A value that cannot be read is `undefined`. */
type Setting = [name: string, value: string | undefined];

export interface OwnSettings {
  /** The names of settings by which it uses TLS, and SASL. */
  tlsBy: string | undefined;
  saslBy: string | undefined;
  startFrom: 'Earliest' | 'Latest' | 'Unknown' | undefined;
  /** Sources of variables that were not found. */
  unreadable: string[];
}

async function settingsOf(container: Container, values: Values) {
  const { names, unreadable } = await values.namesIn(container);
  const read = async (name: string): Promise<Setting> => [name, (await values.variable(container, name)).text];
  const variables = await Promise.all(names.filter((name) => NAMES.relevant.test(name)).map(read));
  const { command = [], args = [], env = [] } = container;
  const texts = [
    [...command, ...args].join(' '),
    ...env.flatMap(({ name, value }) => (/OPT|JSON/.test(name) && value) || []),
  ];
  const inline = texts
    .flatMap((text) => [...text.matchAll(INLINE)])
    .map(([, flag, ofFlag = 'true', name = '', value]): Setting => (flag ? [flag, ofFlag] : [name, value]));
  return { settings: [...variables, ...inline], unreadable };
}

function startIn(settings: Setting[]): OwnSettings['startFrom'] {
  const setting = settings.find(([name]) => NAMES.reset.test(name));
  if (!setting) return undefined;
  if (/^\s*(earliest|smallest|beginning)\s*$/i.test(setting[1] ?? '')) return 'Earliest';
  return /^\s*(latest|largest|end)\s*$/i.test(setting[1] ?? '') ? 'Latest' : 'Unknown';
}

/** Any of the containers may be the consumer. */
export async function ownSettingsOf(containers: Container[], values: Values): Promise<OwnSettings> {
  const found = await Promise.all(containers.map((container) => settingsOf(container, values)));
  const settings = found.flatMap((it) => it.settings);
  // A protocol overrules the settings that it leaves unused. One that cannot be read may be either.
  const [protocolName, protocol = 'SASL_SSL'] = settings.find(([name]) => NAMES.protocol.test(name)) ?? [];
  const usedBy = (layer: 'tls' | 'sasl', inProtocol: RegExp) => {
    if (protocolName !== undefined) return inProtocol.test(protocol) ? protocolName : undefined;
    const isOn = ([name, value = 'unknown']: Setting) =>
      VALUES[layer].test(value) || (NAMES[layer].test(name) && !VALUES.off.test(value));
    return settings.find(isOn)?.[0];
  };
  return {
    tlsBy: usedBy('tls', /SSL|TLS/i),
    saslBy: usedBy('sasl', /SASL/i),
    startFrom: startIn(settings),
    unreadable: found.flatMap((it) => it.unreadable),
  };
}

/** Whether a pod of the Deployment can read that key of that Secret already, by a variable or a volume. */
export function canRead({ spec: { template } }: Deployment, { secretName, key }: SecretEntry): boolean {
  const { containers, initContainers = [], volumes = [] } = template.spec;
  const all: Container[] = [...containers, ...initContainers];
  const variables = all.flatMap(({ env = [] }) => env.map(({ valueFrom }) => valueFrom?.secretKeyRef));
  const mounted = volumes.flatMap(({ secret, projected }) => [
    secret,
    ...(projected?.sources ?? []).map((it) => it.secret),
  ]);
  return (
    variables.some((it) => it?.name === secretName && it.key === key) ||
    all.some(({ envFrom = [] }) => envFrom.some(({ secretRef }) => secretRef?.name === secretName)) ||
    mounted.some(
      (it) => (it?.secretName ?? it?.name) === secretName && (it?.items?.some((item) => item.key === key) ?? true),
    )
  );
}
