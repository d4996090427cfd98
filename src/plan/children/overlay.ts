type Fields = Record<string, unknown>;

const isMap = (value: unknown): value is Fields => typeof value === 'object' && value !== null && !Array.isArray(value);
const isNamedList = (value: unknown): value is Fields[] =>
  Array.isArray(value) && value.every((item) => isMap(item) && typeof item.name === 'string');

/** Fields of which Kubernetes allows only one, so that setting one must drop the others. */
const ALTERNATIVES = [
  ['value', 'valueFrom'],
  ['fieldRef', 'resourceFieldRef', 'configMapKeyRef', 'secretKeyRef'],
  ['exec', 'httpGet', 'tcpSocket', 'grpc', 'sleep'],
];

/** Maps whose keys are the user's own words, and so never alternatives. */
const FREE_FORM = new Set(['labels', 'annotations', 'nodeSelector', 'matchLabels']);

function displaced(key: string, top: Fields, field: string): boolean {
  if (key in top || FREE_FORM.has(field)) return false;
  // Beside its name, a volume has exactly one field: its source.
  if (field === 'volumes') return Object.keys(top).length > 1;
  return ALTERNATIVES.some((keys) => keys.includes(key) && keys.some((other) => other in top));
}

function overlayMap(base: Fields, top: Fields, field: string): Fields {
  const merged = new Map(Object.entries(base).filter(([key]) => !displaced(key, top, field)));
  for (const [key, value] of Object.entries(top)) merged.set(key, overlayValue(merged.get(key), value, key));
  return Object.fromEntries(merged);
}

/** The kubelet expands `$(NAME)` only from earlier variables, and an overlaid value may name a later one. */
function inOrderOfUse(variables: Map<unknown, Fields>): Fields[] {
  const left = new Map(variables);
  const take = (name: unknown): Fields[] => {
    const variable = left.get(name);
    if (!variable) return [];
    left.delete(name);
    const used = typeof variable.value === 'string' ? [...variable.value.matchAll(/\$\(([^$()]+)\)/g)] : [];
    return [...used.flatMap(([, other]) => take(other)), variable];
  };
  return [...variables.keys()].flatMap(take);
}

function overlayList(base: Fields[], top: Fields[], field: string): Fields[] {
  // One volume may be mounted in several places.
  const repeats = (list: Fields[]) => new Set(list.map(({ name }) => name)).size < list.length;
  const key = field === 'volumeMounts' && (repeats(base) || repeats(top)) ? 'mountPath' : 'name';
  const merged = new Map(base.map((item) => [item[key], item]));
  for (const item of top) merged.set(item[key], overlayMap(merged.get(item[key]) ?? {}, item, field));
  return field === 'env' ? inOrderOfUse(merged) : [...merged.values()];
}

function overlayValue(base: unknown, top: unknown, field: string): unknown {
  if (isMap(base) && isMap(top)) return overlayMap(base, top, field);
  return isNamedList(base) && isNamedList(top) ? overlayList(base, top, field) : top;
}

/** Maps merge, lists of named items merge by name, and all else is replaced. Neither argument is changed. */
export function overlay<T extends object>(base: T, top: T): T {
  return overlayValue(base, top, '') as T;
}
