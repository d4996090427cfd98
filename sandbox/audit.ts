/** The API server's own record of what the operator's replicas wrote. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { operatorNamespace } from './chart.ts';
import { readLog } from './process-group.ts';

export interface Write {
  at: number;
  /** The id of the token, which differs for each run of each replica. */
  writer: string;
  resource: string;
  namespace: string | undefined;
  accepted: boolean;
}

interface AuditEvent {
  requestReceivedTimestamp: string;
  user: { extra: Record<string, string[]> };
  objectRef: { resource: string; namespace?: string };
  responseStatus: { code: number };
}

export async function auditFlags(dir: string) {
  const rule = {
    level: 'Metadata',
    verbs: ['create', 'update', 'patch', 'delete'],
    userGroups: [`system:serviceaccounts:${operatorNamespace}`],
  };
  const policy = { apiVersion: 'audit.k8s.io/v1', kind: 'Policy', omitStages: ['RequestReceived'], rules: [rule] };
  await writeFile(join(dir, 'audit.json'), JSON.stringify(policy));
  return { 'audit-policy-file': join(dir, 'audit.json'), 'audit-log-path': join(dir, 'audit.log') };
}

/** In the order of their arrival. */
export function readWrites(dir: string): Write[] {
  const lines = readLog(join(dir, 'audit.log')).split('\n').slice(0, -1);
  return lines
    .map((line) => JSON.parse(line) as AuditEvent)
    .map(({ requestReceivedTimestamp, user, objectRef, responseStatus }) => ({
      at: Date.parse(requestReceivedTimestamp),
      writer: user.extra['authentication.kubernetes.io/credential-id']?.[0] ?? '',
      resource: objectRef.resource,
      namespace: objectRef.namespace,
      accepted: responseStatus.code < 300,
    }))
    .sort((one, other) => one.at - other.at);
}
