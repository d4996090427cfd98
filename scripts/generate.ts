/** `npm run generate`: rewrites every file that is derived from the source or the chart. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { kubernetesPrograms } from '../sandbox/programs/kubernetes.ts';
import { runTool } from '../sandbox/tool.ts';
import { repositoryRoot } from '../sandbox/workspace.ts';
import { generated } from './generated.ts';
import { MANIFEST, renderManifest } from './manifest.ts';

const write = (path: string, content: string) => writeFileSync(join(repositoryRoot, path), content);

for (const [path, content] of Object.entries(generated)) write(path, content);
const helm = join(await kubernetesPrograms(), 'helm');
write(MANIFEST, await renderManifest((args) => runTool(helm, args)));
