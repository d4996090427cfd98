import { Store } from '../../../src/kube/store.ts';

const at = (version, { name = 'a', uid = name, owner = 'x' } = {}) => ({
  metadata: { namespace: 'ns', name, uid, resourceVersion: String(version) },
  owner,
});

function storeOf(objects, version) {
  const store = new Store((object) => [object.owner]);
  store.replace(objects, String(version));
  return store;
}

test('our write is read at once, and an older event is reported without undoing it', () => {
  const store = storeOf([at(8)], 8);
  store.remember(at(10, { owner: 'y' }));
  expect(store.observe(at(9), false)).toEqual([[at(8), at(9)]]);
  expect(store.list()).toEqual([at(10, { owner: 'y' })]);
  expect([store.indexed('x'), store.indexed('y')]).toEqual([[], store.list()]);
  store.observe(at(11), false);
  expect([store.indexed('x'), store.indexed('y')]).toEqual([[at(11)], []]);
});

test('a write whose answer comes late does not replace a newer version', () => {
  const store = storeOf([at(5)], 5);
  store.remember(at(4));
  expect(store.get('ns', 'a')).toEqual(at(5));
  store.remember(at(7));
  store.remember(at(6));
  expect(store.get('ns', 'a')).toEqual(at(7));
});

test('a write whose answer comes after the deletion does not bring the object back', () => {
  const store = storeOf([at(1)], 1);
  store.observe(at(3), true);
  store.remember(at(2));
  expect(store.list()).toEqual([]);
});

test('the deletion of its predecessor does not remove an object that we made again', () => {
  const store = storeOf([at(1)], 1);
  store.remember(at(3, { uid: 'new' }));
  store.observe(at(2), true);
  expect(store.list()).toEqual([at(3, { uid: 'new' })]);
});

test('a write survives an older list, and is dropped once the watch has passed it unseen', () => {
  const store = storeOf([], 1);
  store.remember(at(5));
  store.replace([], '4');
  expect(store.list()).toEqual([at(5)]);
  store.advance('5');
  expect([store.list(), store.indexed('x')]).toEqual([[], []]);
});

test('a cluster restored from a backup is believed, although its versions are lower', () => {
  const store = storeOf([at(50)], 50);
  store.remember(at(51));
  expect(store.replace([at(7)], '9')).toEqual([[at(50), at(7)]]);
  expect(store.list()).toEqual([at(7)]);
});
