/** Stands in for the `ClusterCache`. It has the operator's own writes at once, and other changes only when it is told to catch up. */
import { isWorkload } from '../../../src/api/kubernetes.ts';
import { GROUP_LABEL } from '../../../src/api/names.ts';
import { keyOf, withDefaults } from '../../../src/api/resource.ts';
import { withRunningInputs } from '../../../src/api/running-inputs.ts';
import { slimPod, slimWorkload } from '../../../src/controller/slim.ts';
import { indexOfLists } from '../../../src/observe/listed-objects.ts';
import { isSameObject } from './kubernetes.ts';

const SLIM = {
  resources: (resource) => withRunningInputs(withDefaults(resource)),
  children: (child) => (isWorkload(child) ? slimWorkload(child) : child),
  pods: slimPod,
};

/** The model never changes a stored object, so each needs to be slimmed only once. */
const slimmed = new WeakMap();

function slim(list, object) {
  if (!slimmed.has(object)) slimmed.set(object, SLIM[list](object));
  return slimmed.get(object);
}

const isWatched = (list, { kind, metadata }) =>
  list === 'resources' || (kind !== 'Secret' && metadata.labels?.[GROUP_LABEL] !== undefined);

const NO_OBJECTS = { resources: [], children: [], pods: [], autoscalers: [] };

export class StaleCache {
  #kube;
  /** The stored objects as the cache last saw them, by list. */
  #seen = {};
  /** An index of each list, built when it is first needed. */
  #indexes = {};

  resources = {
    list: () => this.#list('resources'),
    recordWrite: (resource) => this.#remember('resources', resource),
  };

  constructor(kube) {
    this.#kube = kube;
    for (const list of Object.keys(SLIM)) this.catchUp(list);
  }

  /** `list` is `resources`, `children` or `pods`. */
  catchUp(list) {
    this.#see(list, this.#kube[list]);
  }

  #see(list, objects) {
    if (this.#seen[list] === objects) return;
    this.#seen[list] = objects;
    this.#indexes[list] = undefined;
  }

  #remember(list, object) {
    if (this.#seen[list].includes(object)) return;
    this.#see(list, [...this.#seen[list].filter((it) => !isSameObject(it, object)), object]);
  }

  #list(list) {
    return this.#seen[list].filter((it) => isWatched(list, it)).map((it) => slim(list, it));
  }

  #index(list) {
    this.#indexes[list] ??= indexOfLists({ ...NO_OBJECTS, [list]: this.#list(list) });
    return this.#indexes[list];
  }

  remember(child) {
    this.#remember('children', child);
  }

  hasSynced() {
    return true;
  }

  resource(key) {
    return this.#list('resources').find((it) => keyOf(it) === key);
  }

  resourcesBy(key) {
    return this.#index('resources').resourcesBy(key);
  }

  childrenBy(key) {
    return this.#index('children').childrenBy(key);
  }

  podsBy(key) {
    return this.#index('pods').podsBy(key);
  }

  autoscalersBy() {
    return [];
  }

  silentNodes() {
    return new Map();
  }
}
