import { formatAddress, parseServers } from '../../api/address.ts';
import { groupIdOf, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec, Spec } from '../../api/spec.ts';
import { clientSettings } from '../client-config.ts';
import type { Checked } from '../finding.ts';
import type { Settings } from '../settings.ts';
import { instanceIdOf } from './naming.ts';

export const bootstrapOf = ({ kafka }: Spec) => parseServers(kafka.bootstrapServers).map(formatAddress).join(',');

/** `Properties.load` reads Latin-1, and takes a backslash as an escape. */
const escapeForJava = (value: string) =>
  value.replaceAll('\\', '\\\\').replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

function render(settings: Settings, escape = (value: string) => value): string {
  const lines = Object.entries(settings).map(([key, value]) => `${key}=${escape(value)}\n`);
  return lines.sort().join('');
}

/** There are two files because librdkafka refuses the keys that only Java knows. */
export function clientFiles(resource: Resource, eventType: EventTypeSpec): Checked<Record<string, string>> {
  const java = clientSettings(resource.spec, 'java');
  if (java.finding) return java;
  const librdkafka = clientSettings(resource.spec, 'librdkafka');
  if (librdkafka.finding) return librdkafka;
  const membership = {
    'bootstrap.servers': bootstrapOf(resource.spec),
    'group.id': groupIdOf(resource, eventType),
    ...(eventType.ordering === 'Global' && { 'group.instance.id': instanceIdOf(resource, eventType.name) }),
  };
  return {
    value: {
      'client.properties': render({ ...java.value, ...membership }, escapeForJava),
      'librdkafka.properties': render({ ...librdkafka.value, ...membership }),
    },
  };
}
