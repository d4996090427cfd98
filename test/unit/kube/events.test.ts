import { jest } from '@jest/globals';
import { EventRecorder } from '../../../src/kube/events.ts';

afterEach(() => jest.useRealTimers());

const object = (uid = '1') => ({ apiVersion: 'v1', kind: 'Pod', metadata: { namespace: 'a', name: 'users', uid } });
const scaled = (message) => ({ type: 'Normal', reason: 'Scaled', message });

function setUp(respond = async () => {}) {
  const sent = [];
  const warn = jest.fn();
  function create(_kind, event) {
    sent.push(event);
    return respond();
  }
  const recorder = new EventRecorder({ create }, { warn });
  async function messages() {
    await recorder.flush();
    return sent.map((event) => event.message);
  }
  return { recorder, messages, warn };
}

test('an event is suppressed only when it repeats the last one of its object and reason', async () => {
  const { recorder, messages } = setUp();
  for (const message of ['up', 'up', 'down', 'up']) recorder.record(object(), scaled(message));
  recorder.record(object('2'), scaled('up'));
  expect(await messages()).toEqual(['up', 'down', 'up', 'up']);
});

test('an event may be repeated after ten minutes', async () => {
  jest.useFakeTimers();
  const { recorder, messages } = setUp();
  recorder.record(object(), scaled('up'));
  jest.advanceTimersByTime(600_000);
  recorder.record(object(), scaled('up'));
  expect(await messages()).toEqual(['up', 'up']);
});

test('a long message is cut to 1,024 bytes, between characters', async () => {
  const { recorder, messages } = setUp();
  recorder.record(object(), scaled('😀'.repeat(1000)));
  expect(await messages()).toEqual([`${'😀'.repeat(255)}...`]);
});

test('an event that could not be written is logged, and does not suppress the next', async () => {
  const { recorder, messages, warn } = setUp(() => Promise.reject(new Error('forbidden')));
  recorder.record(object(), scaled('up'));
  await recorder.flush();
  expect(warn).toHaveBeenCalledTimes(1);
  recorder.record(object(), scaled('up'));
  expect(await messages()).toEqual(['up', 'up']);
});

test('a silent API server neither fills memory nor blocks a flush', async () => {
  const { recorder, warn } = setUp(() => new Promise(() => {}));
  for (let uid = 0; uid < 4100; uid++) recorder.record(object(String(uid)), scaled('up'));
  await recorder.flush(10);
  expect(warn).toHaveBeenCalledTimes(4);
});
