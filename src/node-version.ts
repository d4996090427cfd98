/** On an older Node, the libraries crash as they load, so each entry point calls this before it loads them. */
export function requireNode(): void {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 15)) return;
  console.error(`this is Node ${process.version}: use 22.15 or later`);
  process.exit(2);
}
