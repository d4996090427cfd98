/** Renders the properties files with which a pod's Kafka client connects and joins its group. */
import { addressOf } from '../../../api/brokers/index.ts';
import { groupIdOf, type Resource } from '../../../api/resource.ts';
import type { Credentials } from '../../../api/security.ts';
import type { EventTypeSpec } from '../../../api/spec.ts';
import type { ConfigValues } from '../../../model/config-values.ts';
import type { ClientSetup } from '../../../model/driver-policy.ts';
import type { Checked } from '../../../model/finding.ts';
import { instanceIdOf } from '../../../plan/children/naming.ts';
import { clientSettings } from './client-config.ts';
import { needsSecret, secretFiles, secretSettings } from './client-security.ts';
import type { ClientFlavor } from './profiles.ts';

/** Escapes a value for Java's `Properties.load`, which reads Latin-1 and treats a backslash as an escape. */
export const escapeForJava = (value: string) =>
  value.replaceAll('\\', '\\\\').replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

function render(settings: ConfigValues, escape = (value: string) => value): string {
  const lines = Object.entries(settings).map(([key, value]) => `${key}=${escape(value)}\n`);
  return lines.sort().join('');
}

/** There are two files because librdkafka refuses the keys that only Java knows. */
const propertiesFiles = (settingsFor: (client: ClientFlavor) => ConfigValues) => ({
  'client.properties': render(settingsFor('java'), escapeForJava),
  'librdkafka.properties': render(settingsFor('librdkafka')),
});

export function clientSetup(
  resource: Resource,
  eventType: EventTypeSpec,
  credentials: Checked<Credentials>,
): Checked<ClientSetup> {
  const { spec } = resource;
  const java = clientSettings(spec, 'java');
  const librdkafka = clientSettings(spec, 'librdkafka');
  if (java.finding) return java;
  if (librdkafka.finding) return librdkafka;
  if (credentials.finding) return credentials;

  const publicSettings = (client: ClientFlavor) => ({
    ...(client === 'java' ? java.value : librdkafka.value),
    ...(!spec.kafka?.bootstrapServersFrom && { 'bootstrap.servers': addressOf(spec) }),
    'group.id': groupIdOf(resource, eventType),
    ...(eventType.ordering === 'Global' && { 'group.instance.id': instanceIdOf(resource, eventType.name) }),
  });
  const filesWithSecrets = () => ({
    ...propertiesFiles((client) => ({ ...publicSettings(client), ...secretSettings(credentials.value, client) })),
    ...secretFiles(credentials.value),
  });
  return {
    value: {
      withoutSecrets: propertiesFiles(publicSettings),
      withSecrets: needsSecret(spec) ? filesWithSecrets() : undefined,
    },
  };
}
