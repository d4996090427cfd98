/** Renders the chart with its default values as a single manifest, for users who do not have Helm. */
import { chart, operatorNamespace } from '../sandbox/chart.ts';
import type { Tool } from '../sandbox/tool.ts';

export const MANIFEST = 'deploy/operator.yaml';

export async function renderManifest(helm: Tool): Promise<string> {
  const { stdout } = await helm(['template', 'ocg', chart, '--namespace', operatorNamespace]);
  return `# Generated from the chart by \`npm run generate\`.
apiVersion: v1
kind: Namespace
metadata:
  name: ${operatorNamespace}
  labels:
    pod-security.kubernetes.io/enforce: restricted
${stdout.replace(/^ *(# Source: |app.kubernetes.io\/managed-by: ).*\n/gm, '').trimEnd()}
`;
}
