import { ObjectStore } from '../../../src/kube/store.ts';

const objectAt = (version, { name = 'a', uid = name, owner = 'x' } = {}) => ({
  metadata: { namespace: 'ns', name, uid, resourceVersion: String(version) },
  owner,
});

function storeOf(objects, version) {
  const store = new ObjectStore((object) => [object.owner]);
  store.replace(objects, String(version));
  return store;
}

test('our write is read at once, and an older event is reported without undoing it', () => {
  const store = storeOf([objectAt(8)], 8);
  store.recordWrite(objectAt(10, { owner: 'y' }));
  expect(store.applyEvent(objectAt(9), false)).toEqual([[objectAt(8), objectAt(9)]]);
  expect(store.list()).toEqual([objectAt(10, { owner: 'y' })]);
  expect([store.byIndex('x'), store.byIndex('y')]).toEqual([[], store.list()]);
  store.applyEvent(objectAt(11), false);
  expect([store.byIndex('x'), store.byIndex('y')]).toEqual([[objectAt(11)], []]);
});

test('a write whose response arrives late does not replace a newer version', () => {
  const store = storeOf([objectAt(5)], 5);
  store.recordWrite(objectAt(4));
  expect(store.get('ns', 'a')).toEqual(objectAt(5));
  store.recordWrite(objectAt(7));
  store.recordWrite(objectAt(6));
  expect(store.get('ns', 'a')).toEqual(objectAt(7));
});

test('a write whose response arrives after the deletion does not bring the object back', () => {
  const store = storeOf([objectAt(1)], 1);
  store.applyEvent(objectAt(3), true);
  store.recordWrite(objectAt(2));
  expect(store.list()).toEqual([]);
});

test('the deletion of its predecessor does not remove an object that we recreated', () => {
  const store = storeOf([objectAt(1)], 1);
  store.recordWrite(objectAt(3, { uid: 'new' }));
  store.applyEvent(objectAt(2), true);
  expect(store.list()).toEqual([objectAt(3, { uid: 'new' })]);
});

test('a write survives an older list, and is dropped once the watch has passed its version without delivering it', () => {
  const store = storeOf([], 1);
  store.recordWrite(objectAt(5));
  store.replace([], '4');
  expect(store.list()).toEqual([objectAt(5)]);
  store.applyBookmark('5');
  expect([store.list(), store.byIndex('x')]).toEqual([[], []]);
});

test('a list from a cluster that was restored from a backup is accepted, although its versions are lower', () => {
  const store = storeOf([objectAt(50)], 50);
  store.recordWrite(objectAt(51));
  expect(store.replace([objectAt(7)], '9')).toEqual([[objectAt(50), objectAt(7)]]);
  expect(store.list()).toEqual([objectAt(7)]);
});
