/** Stands in for the `KubeClient`. It reads a `KubernetesModel` at once, and hands each write to `send`. */

/** Objects cross the network as JSON, which drops what is undefined. */
const asSent = (body) => JSON.parse(JSON.stringify(body));

export function kubeClientOver(model, send) {
  const named = ({ kind }, metadata) => ({ kind, metadata });
  return {
    get: async (kind, ref) => model.find(named(kind, ref)),
    list: async (_resources, { namespace, fieldSelector }) =>
      model.resources.filter(
        ({ metadata }) => metadata.namespace === namespace && fieldSelector === `metadata.name=${metadata.name}`,
      ),
    scalableKind: async (apiVersion, kind) => ({ apiVersion, kind }),

    async getScale(_kind, { name }) {
      const replicas = model.targets.get(name);
      return replicas === undefined ? undefined : { spec: { replicas }, status: { replicas } };
    },

    apply: (_kind, object) => send({ do: 'Apply', object }, () => model.apply(asSent(object))),

    patch(kind, ref, body, { subresource }) {
      const object = named(kind, ref);
      if (subresource === 'status') return send({ do: 'PatchStatus' }, () => model.patchResource(asSent(body)));
      if (subresource === 'scale') {
        return send({ do: 'ScaleTarget' }, () => model.targets.set(ref.name, body.spec.replicas));
      }
      return send({ do: 'Patch', object }, () => model.merge(object, asSent(body)));
    },

    delete(kind, ref, options) {
      const object = named(kind, ref);
      return send({ do: 'Delete', object }, () => model.delete(object, options));
    },
  };
}
