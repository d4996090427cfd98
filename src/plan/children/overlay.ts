/** Merges an event type's pod template over the template that the whole resource shares. */

type TemplateFields = Record<string, unknown>;

const isMap = (value: unknown): value is TemplateFields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isNamedList = (value: unknown): value is TemplateFields[] =>
  Array.isArray(value) && value.every((item) => isMap(item) && typeof item.name === 'string');

/**
 * In each of these sets Kubernetes allows only one field, so setting one in the overlay must drop the others from the
 * base.
 */
const MUTUALLY_EXCLUSIVE = [
  ['value', 'valueFrom'],
  ['fieldRef', 'resourceFieldRef', 'configMapKeyRef', 'secretKeyRef'],
  ['exec', 'httpGet', 'tcpSocket', 'grpc', 'sleep'],
];

/** The keys of these maps are chosen by the user, so they never exclude each other, whatever they are called. */
const FREE_FORM = new Set(['labels', 'annotations', 'nodeSelector', 'matchLabels']);

/**
 * Whether the base's `key` must be dropped because `top` sets an alternative to it. `field` names the map or list they
 * are in.
 */
function isDisplaced(key: string, top: TemplateFields, field: string): boolean {
  if (key in top || FREE_FORM.has(field)) return false;
  // Beside its name, a volume has exactly one field: its source.
  if (field === 'volumes') return Object.keys(top).length > 1;
  return MUTUALLY_EXCLUSIVE.some((keys) => keys.includes(key) && keys.some((other) => other in top));
}

function overlayMap(base: TemplateFields, top: TemplateFields, field: string): TemplateFields {
  const merged = new Map(Object.entries(base).filter(([key]) => !isDisplaced(key, top, field)));
  for (const [key, value] of Object.entries(top)) merged.set(key, overlayValue(merged.get(key), value, key));
  return Object.fromEntries(merged);
}

/**
 * Sorts environment variables so that each comes after those that its value refers to. The kubelet expands `$(NAME)`
 * only from earlier variables, and a value from the overlay may name a later one.
 */
function inDependencyOrder(variables: Map<unknown, TemplateFields>): TemplateFields[] {
  const remaining = new Map(variables);
  const take = (name: unknown): TemplateFields[] => {
    const variable = remaining.get(name);
    if (!variable) return [];
    remaining.delete(name);
    const references = typeof variable.value === 'string' ? [...variable.value.matchAll(/\$\(([^$()]+)\)/g)] : [];
    return [...references.flatMap(([, other]) => take(other)), variable];
  };
  return [...variables.keys()].flatMap(take);
}

function overlayList(base: TemplateFields[], top: TemplateFields[], field: string): TemplateFields[] {
  // One volume may be mounted in several places, and then its mounts are matched by path.
  const repeatsName = (list: TemplateFields[]) => new Set(list.map(({ name }) => name)).size < list.length;
  const key = field === 'volumeMounts' && (repeatsName(base) || repeatsName(top)) ? 'mountPath' : 'name';
  const merged = new Map(base.map((item) => [item[key], item]));
  for (const item of top) merged.set(item[key], overlayMap(merged.get(item[key]) ?? {}, item, field));
  return field === 'env' ? inDependencyOrder(merged) : [...merged.values()];
}

function overlayValue(base: unknown, top: unknown, field: string): unknown {
  if (isMap(base) && isMap(top)) return overlayMap(base, top, field);
  return isNamedList(base) && isNamedList(top) ? overlayList(base, top, field) : top;
}

/** Maps are merged, lists of named items are merged by name, and all else is replaced. Neither argument is changed. */
export function overlay<T extends object>(base: T, top: T): T {
  return overlayValue(base, top, '') as T;
}
