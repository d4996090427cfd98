/**
 * Infers from a pod's variables and arguments whether the application uses TLS or SASL, and what its
 * `auto.offset.reset` is. The import compares these with KEDA's trigger, which may be configured differently.
 */
import type { Container } from '../../api/kubernetes.ts';
import type { ValueResolver } from './value-resolver.ts';

/** Frameworks spell a Kafka client's settings in many ways, so these patterns look for words in a name or a value. */
const NAME_PATTERNS = {
  relevant: /PROTOCOL|KAFKA|BOOTSTRAP|BROKER|SSL|TLS|SASL|STORE|OFFSET/i,
  protocol: /(SECURITY|KAFKA).?PROTOCOL/i,
  tls: /(KAFKA|BROKER|CONSUMER).*(SSL|TLS|TRUST.?STORE|KEY.?STORE|CA.?(CERT|FILE|LOCATION))|^(USE.|ENABLE.)?(SSL|TLS)(.ENABLED?|.CA.*|.TRUST.?STORE.*)?$/i,
  sasl: /SASL/i,
  reset: /AUTO.?OFFSET.?RESET/i,
};
const VALUE_PATTERNS = {
  tls: /^\s*(SASL_SSL|(kafka\+)?ssl:\/\/)/i,
  sasl: /^\s*SASL_(SSL|PLAINTEXT)/i,
  off: /^\s*(|0|false|no|none|off|disabled?)\s*$/i,
};
/** Matches a setting inside a longer text: `name=value`, `--name value`, a bare `--name`, or a field of JSON. */
const INLINE_SETTING = /--([\w.-]{1,200})(?:[= ](?!-)(\S*))?|([\w.-]{1,200})(?:=|"\s*:\s*"?)([^\s",}]*)/g;
/** Matches variables such as JAVA_OPTS and SPRING_APPLICATION_JSON, which contain several settings. */
const HAS_INLINE_SETTINGS = /OPT|JSON/;

/** The value is `undefined` if it cannot be read. */
type AppSetting = [name: string, value: string | undefined];

export interface AppSettings {
  /** The name of the setting that turns TLS on, if there is one. */
  tlsSetting: string | undefined;
  /** The name of the setting that turns SASL on, if there is one. */
  saslSetting: string | undefined;
  startFrom: 'Earliest' | 'Latest' | 'Unknown' | undefined;
  /** The ConfigMaps and Secrets in `envFrom` that were not found. */
  unreadable: string[];
}

function inlineSettingsIn(text: string): AppSetting[] {
  return [...text.matchAll(INLINE_SETTING)].map((match) => {
    const [, flagName, flagValue = 'true', name = '', value] = match;
    return flagName ? [flagName, flagValue] : [name, value];
  });
}

async function settingsOf(container: Container, resolver: ValueResolver) {
  const { names, unreadable } = await resolver.variableNames(container);
  const read = async (name: string): Promise<AppSetting> => [name, (await resolver.fromVariable(container, name)).text];
  const variables = await Promise.all(names.filter((name) => NAME_PATTERNS.relevant.test(name)).map(read));
  const { command = [], args = [], env = [] } = container;
  const texts = [[...command, ...args].join(' ')];
  for (const { name, value } of env) {
    if (value && HAS_INLINE_SETTINGS.test(name)) texts.push(value);
  }
  return { settings: [...variables, ...texts.flatMap(inlineSettingsIn)], unreadable };
}

function startFromIn(settings: AppSetting[]): AppSettings['startFrom'] {
  const setting = settings.find(([name]) => NAME_PATTERNS.reset.test(name));
  if (!setting) return undefined;
  const [, value = ''] = setting;
  if (/^\s*(earliest|smallest|beginning)\s*$/i.test(value)) return 'Earliest';
  return /^\s*(latest|largest|end)\s*$/i.test(value) ? 'Latest' : 'Unknown';
}

/** Reads all containers, because any of them may be the consumer. */
export async function readAppSettings(containers: Container[], resolver: ValueResolver): Promise<AppSettings> {
  const found = await Promise.all(containers.map((container) => settingsOf(container, resolver)));
  const settings = found.flatMap((it) => it.settings);
  // If `security.protocol` is set, it alone decides, because the client ignores TLS and SASL settings that the protocol
  // does not use. A protocol that cannot be read is assumed to use both.
  const [protocolSetting, protocol = 'SASL_SSL'] = settings.find(([name]) => NAME_PATTERNS.protocol.test(name)) ?? [];
  const settingThatEnables = (layer: 'tls' | 'sasl', inProtocol: RegExp) => {
    if (protocolSetting !== undefined) return inProtocol.test(protocol) ? protocolSetting : undefined;
    const enables = ([name, value = 'unknown']: AppSetting) =>
      VALUE_PATTERNS[layer].test(value) || (NAME_PATTERNS[layer].test(name) && !VALUE_PATTERNS.off.test(value));
    return settings.find(enables)?.[0];
  };
  return {
    tlsSetting: settingThatEnables('tls', /SSL|TLS/i),
    saslSetting: settingThatEnables('sasl', /SASL/i),
    startFrom: startFromIn(settings),
    unreadable: found.flatMap((it) => it.unreadable),
  };
}
