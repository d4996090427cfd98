import fc from 'fast-check';
import { isSkipped } from '../../../src/cli/event-type.ts';
import { formatPeek } from '../../../src/cli/peek/format.ts';
import { formatBytes, formatTimestamp } from '../../../src/cli/record-text.ts';
import { globalType, perKeyType } from '../../support/manifests.ts';
import { resourceOf } from '../../support/resource.ts';

test.each([
  [null, 'null'],
  ['null', '"null"'],
  ['', '""'],
  ['0xff', '"0xff"'],
  [[0xff, 0x1b], '0xff1b'],
  ['grüß ☃', '"grüß ☃"'],
  ['\u001b[2J\u009b\u007f\n', String.raw`"\u001b[2J\u009b\u007f\n"`],
  [String.raw`\u001b`, String.raw`"\\u001b"`],
  ['\ufeff\u202e\u200b\u00a0\u3164\ufe0f', String.raw`"\ufeff\u202e\u200b\u00a0\u3164\ufe0f"`],
  ['\u{e0041}\u2800', String.raw`"\udb40\udc41\u2800"`],
])('the bytes of %j are shown unambiguously', (content, shown) => {
  expect(formatBytes(content === null ? null : Buffer.from(content), 100)).toBe(shown);
});

test('any bytes can be recovered from what is shown, which has no control character', () => {
  const texts = fc.string({ unit: 'binary' }).map((it) => Buffer.from(it));
  fc.assert(
    fc.property(fc.oneof(texts, fc.uint8Array()), (bytes) => {
      const shown = formatBytes(Buffer.from(bytes), Infinity);
      const recovered = shown.startsWith('0x') ? Buffer.from(shown.slice(2), 'hex') : Buffer.from(JSON.parse(shown));
      expect(recovered).toEqual(Buffer.from(bytes));
      expect(shown).not.toMatch(/\p{C}/u);
    }),
  );
});

test('a long value is cut between two characters, and its size is stated', () => {
  expect(formatBytes(Buffer.from('☃'.repeat(1000)), 7)).toBe('"☃☃" (the first 6 of 3,000 bytes)');
  expect(formatBytes(Buffer.alloc(5, 0x80), 2)).toBe('0x8080 (the first 2 of 5 bytes)');
});

test.each([-1, 2 ** 60])('the time %d, which is no date, is shown as a number', (timestamp) => {
  expect(formatTimestamp(timestamp)).toBe(`no valid time (${timestamp})`);
});

test('a tombstone with too many headers says both', () => {
  const headers = Array.from({ length: 60 }, () => ['a', null]);
  const records = [{ partition: 2, offset: 7, timestamp: 0, key: null, value: null, headers }];
  const lines = formatPeek('orders', [{ partition: 2, records, passedOver: 0 }]);
  expect([...new Set(lines)]).toEqual([
    'topic orders, partition 2, offset 7',
    '  time    1970-01-01T00:00:00.000Z',
    '  key     null',
    '  header  "a": null',
    '          (the first 50 of 60 headers)',
    '  value   null (a tombstone)',
  ]);
});

test.each([
  [undefined, undefined, false],
  [undefined, 'view', false],
  [undefined, 'login', true],
  [undefined, 'misspelt', false],
  [['click'], 'click', false],
  [['click'], 'misspelt', true],
  [['*'], 'login', false],
  [['*'], 'ocg-hold', true],
])('with accepts %j, whether the event type %j is skipped is %j', (accepts, header, skipped) => {
  const resource = resourceOf({ eventTypes: [perKeyType('t', { accepts }), globalType('t', { key: 'k' })] });
  expect(isSkipped({ resource, eventType: resource.spec.eventTypes[0] }, 't', header)).toBe(skipped);
});
