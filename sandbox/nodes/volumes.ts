import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { chmod, mkdir, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import type { Container, Pod } from '../../src/api/kubernetes.ts';
import { podField } from './environment.ts';
import { ConfigError, type ReadSource, requireKey, requireSource, type SourceKind } from './sources.ts';

type Volume = NonNullable<NonNullable<Pod['spec']>['volumes']>[number];
type Projection = NonNullable<NonNullable<Volume['projected']>['sources']>[number];
type Mount = NonNullable<Container['volumeMounts']>[number];

interface VolumeFile {
  path: string;
  content: Buffer;
  mode?: number;
}

/** Turns each mount path in a text into the place where the files really are. */
export type Rewrite = (text: string) => string;

const tokenMount = '/var/run/secrets/kubernetes.io/serviceaccount';

/** Puts `root` before each mount path that stands as a whole path, or as the start of one. */
export function pathRewriter(root: string, mountPaths: string[]): Rewrite {
  if (mountPaths.length === 0) return (text) => text;
  const literals = mountPaths.map((path) => path.replace(/\/+$/, '').replace(/[^\w/]/g, '\\$&'));
  const pattern = new RegExp(`(?:(?<![\\w./-])|(?<=file://))(?:${literals.join('|')})(?![\\w.-])`, 'g');
  return (text) => text.replace(pattern, (path) => root + path);
}

function layoutOf(container: Container, podDir: string) {
  const root = join(podDir, 'containers', container.name);
  const mounts = (container.volumeMounts ?? [])
    .filter(({ mountPath }) => mountPath !== tokenMount)
    .sort((a, b) => a.mountPath.length - b.mountPath.length);
  const rewrite = pathRewriter(
    root,
    mounts.map(({ mountPath }) => mountPath),
  );
  return { root, mounts, rewrite };
}

/** Brings the files of a running container up to date. As under a real kubelet, a mount with `subPath` stays as it is. */
export async function refreshVolumes(pod: Pod, container: Container, podDir: string, read: ReadSource): Promise<void> {
  const { root, mounts, rewrite } = layoutOf(container, podDir);
  for (const mount of mounts.filter(({ subPath }) => !subPath)) {
    const files = await mountedFiles(pod, mount, read);
    if (files) await writeFiles(posix.resolve(join(root, mount.mountPath)), files, rewrite);
  }
}

/** Writes a container's mounts afresh below a root of its own. An emptyDir is shared, and lasts as long as the pod. */
export async function mountVolumes(pod: Pod, container: Container, podDir: string, read: ReadSource): Promise<Rewrite> {
  const { root, mounts, rewrite } = layoutOf(container, podDir);
  // Everything is read before anything is removed, so that a failure leaves the last run's files in place.
  const contents = await Promise.all(mounts.map((mount) => mountedFiles(pod, mount, read)));
  await rm(root, { recursive: true, force: true });
  for (const [index, { name, mountPath, subPath = '' }] of mounts.entries()) {
    const target = posix.resolve(join(root, mountPath));
    const files = contents[index];
    if (files) await writeFiles(target, files, rewrite);
    else await linkFolder(join(podDir, 'volumes', name, subPath), target);
  }
  return rewrite;
}

/** Undefined for an emptyDir. */
async function mountedFiles(pod: Pod, { name, subPath }: Mount, read: ReadSource): Promise<VolumeFile[] | undefined> {
  const volume = pod.spec?.volumes?.find((candidate) => candidate.name === name) ?? { name };
  if (volume.emptyDir) return undefined;
  const { sources = [], defaultMode } = asProjected(volume);
  const files = await Promise.all(sources.map((source) => projectedFiles(pod, source, read)));
  return files
    .flat()
    .map((file) => ({ ...file, path: posix.relative(subPath ?? '.', file.path), mode: file.mode ?? defaultMode }))
    .filter(({ path }) => path.split('/')[0] !== '..');
}

function asProjected({ name, projected, configMap, secret, downwardAPI }: Volume): NonNullable<Volume['projected']> {
  if (projected) return projected;
  if (configMap) return { sources: [{ configMap }], defaultMode: configMap.defaultMode };
  if (secret) return { sources: [{ secret: { ...secret, name: secret.secretName } }], defaultMode: secret.defaultMode };
  if (downwardAPI) return { sources: [{ downwardAPI }], defaultMode: downwardAPI.defaultMode };
  throw new ConfigError(`the sandbox cannot mount the kind of volume "${name}"`);
}

async function projectedFiles(pod: Pod, source: Projection, read: ReadSource): Promise<VolumeFile[]> {
  const reference = source.secret ?? source.configMap;
  if (!reference) {
    return (source.downwardAPI?.items ?? []).map(({ path, mode, fieldRef }) => {
      return { path, mode, content: Buffer.from(podField(pod, fieldRef?.fieldPath ?? 'of a resource')) };
    });
  }
  const kind: SourceKind = source.secret ? 'secret' : 'configmap';
  const data = await requireSource(read, kind, reference);
  if (!reference.items?.length) return [...data].map(([path, content]) => ({ path, content }));
  return reference.items.flatMap(({ key, path, mode }) => {
    const content = requireKey(data, key, kind, reference);
    return content ? [{ path, content, mode }] : [];
  });
}

async function writeFiles(target: string, files: VolumeFile[], rewrite: Rewrite): Promise<void> {
  if (files.length === 0) await mkdir(target, { recursive: true });
  for (const { path, content, mode = 0o644 } of files) {
    const file = join(target, path);
    await mkdir(dirname(file), { recursive: true });
    // A reader sees the old file or the new one, and never a part.
    const draft = `${file}.${randomUUID()}`;
    await writeFile(draft, isUtf8(content) ? rewrite(content.toString()) : content);
    await chmod(draft, mode);
    await rename(draft, file);
  }
}

async function linkFolder(folder: string, target: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  await mkdir(dirname(target), { recursive: true });
  await symlink(folder, target);
}
