/**
 * A work-around that keeps most of @kubernetes/client-node from being loaded. Its KubeConfig imports the generated API
 * classes and an HTTP client, which would take a fifth of the operator's memory. KubeConfig needs them only for methods
 * such as `makeApiClient`, which the operator never calls.
 */
import { registerHooks } from 'node:module';

const KUBECONFIG_MODULE = '@kubernetes/client-node/dist/config.js';
const UNUSED_IMPORTS = new Set(['./gen/index.js', 'undici']);
/**
 * The module that is loaded in place of the unused imports. If a later version of client-node imports another name from
 * them, it fails while loading, and not later at the first call.
 */
const PLACEHOLDER = 'data:text/javascript,export let createConfiguration, ServerConfiguration, Agent, ProxyAgent;';

/** Runs `load`, a dynamic import, with the unused imports replaced by the placeholder. */
export async function withoutGeneratedApi<Module>(load: () => Promise<Module>): Promise<Module> {
  const hooks = registerHooks({
    resolve(specifier, context, next) {
      const isUnused = context.parentURL?.endsWith(KUBECONFIG_MODULE) && UNUSED_IMPORTS.has(specifier);
      return next(isUnused ? PLACEHOLDER : specifier, context);
    },
  });
  return load().finally(() => hooks.deregister());
}
