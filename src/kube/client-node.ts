/**
 * client-node's KubeConfig imports the generated API and an HTTP client, which would take a fifth of the operator's memory.
 * It needs both only for `makeApiClient` and the like, which the operator never calls.
 */
import { registerHooks } from 'node:module';

const CONFIG = '@kubernetes/client-node/dist/config.js';
const UNUSED = new Set(['./gen/index.js', 'undici']);
/** If a later version imports another name from those, it fails to load, rather than at the first call. */
const PLACEHOLDER = 'data:text/javascript,export let createConfiguration, ServerConfiguration, Agent, ProxyAgent;';

/** Runs an import during which those two are left out. */
export async function withoutGeneratedApi<Module>(load: () => Promise<Module>): Promise<Module> {
  const hooks = registerHooks({
    resolve: (specifier, context, next) =>
      next(context.parentURL?.endsWith(CONFIG) && UNUSED.has(specifier) ? PLACEHOLDER : specifier, context),
  });
  return load().finally(() => hooks.deregister());
}
