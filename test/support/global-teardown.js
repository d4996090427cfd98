export default async function globalTeardown() {
  await globalThis.sandbox?.stop();
}
