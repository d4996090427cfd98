/** Checks the version of Node, for both the operator and the kubectl plugin. */

const MIN_MAJOR = 22;
const MIN_MINOR = 15;

/**
 * Exits with a clear message if Node is too old. Our dependencies crash while they load on an older Node, so each entry
 * point calls this before it imports them.
 */
export function requireNode(): void {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major > MIN_MAJOR || (major === MIN_MAJOR && minor >= MIN_MINOR)) return;
  console.error(`this is Node ${process.version}: use ${MIN_MAJOR}.${MIN_MINOR} or later`);
  process.exit(2);
}
