# Teaches Argo CD the resource's health:
#   kubectl patch -n argocd configmap argocd-cm --patch-file deploy/argocd-health.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.orderedconsumers.io_OrderedConsumerGroup: |
    if obj.status == nil or obj.status.conditions == nil or obj.status.observedGeneration ~= obj.metadata.generation then
      return { status = "Progressing", message = "waiting for the operator" }
    end

    local conditions = {}
    for _, condition in ipairs(obj.status.conditions) do
      conditions[condition.type] = condition
    end

    if conditions.Ordered.status == "False" then
      return { status = "Degraded", message = conditions.Ordered.message }
    end
    if conditions.Stalled.status == "True" then
      return { status = "Degraded", message = conditions.Stalled.message }
    end
    if conditions.Ready.status == "True" then
      return { status = "Healthy", message = conditions.Ready.message }
    end
    return { status = "Progressing", message = conditions.Ready.message }
