import fc from 'fast-check';
import * as wire from '../../../src/kafka/codec.ts';
import { classicGroupFacts } from '../../../src/drivers/kafka/admin/groups.ts';
import * as protocol from '../../../src/kafka/protocol.ts';

const { ConsumerAssignment, ConsumerSubscription } = protocol;
const apis = Object.values(protocol).filter(({ versions }) => versions);
const { afterHeader, array, decode, encode, int8, int32, string, struct } = wire;
const seeded = { seed: 9092, numRuns: 500 };

const buffers = (constraints) => fc.uint8Array(constraints).map((bytes) => Buffer.from(bytes));
const signed = (bits) => fc.integer({ min: -(2 ** (bits - 1)), max: 2 ** (bits - 1) - 1 });
const text = fc.string({ unit: 'grapheme', maxLength: 200, size: 'max' });

/** A random layout, with the values that fit it. */
const { layout } = fc.letrec((tie) => ({
  layout: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      [int8, signed(8)],
      [wire.int16, signed(16)],
      [int32, signed(32)],
      [wire.int64, fc.maxSafeInteger()],
      [wire.boolean, fc.boolean()],
      [wire.uuid, buffers({ minLength: 16, maxLength: 16 }).map((bytes) => bytes.toString('base64url'))],
      [string, text],
      [string.orNull, fc.option(text)],
      [wire.bytes, buffers({ maxLength: 400, size: 'max' })],
    ),
    tie('layout').map(([codec, values]) => [array(codec), fc.array(values, { maxLength: 4 })]),
    tie('layout').map(([codec, values]) => [array(codec).orNull, fc.option(fc.array(values, { maxLength: 4 }))]),
    fc
      .tuple(tie('layout'), tie('layout'))
      .map(([a, b]) => [struct({ a: a[0], b: b[0] }), fc.record({ a: a[1], b: b[1] })]),
  ),
}));
const messages = layout.chain(([codec, values]) =>
  fc.record({ codec: fc.constant(afterHeader(codec)), value: values, flexible: fc.boolean() }),
);

test('any value of any layout is read back as it was written', () => {
  fc.assert(
    fc.property(messages, ({ codec, value, flexible }) => {
      expect(decode(codec, encode(codec, value, flexible), flexible)).toEqual(value);
    }),
    seeded,
  );
});

test('a message that is cut short is an error, never a value', () => {
  fc.assert(
    fc.property(messages, fc.nat(), ({ codec, value, flexible }, cut) => {
      const whole = encode(codec, value, flexible);
      expect(() => decode(codec, whole.subarray(0, cut % whole.length), flexible)).toThrow('ends early');
    }),
    seeded,
  );
});

test('random bytes give a value or a RangeError', () => {
  fc.assert(
    fc.property(fc.constantFrom(...apis), buffers({ maxLength: 100, size: 'max' }), (api, bytes) => {
      try {
        decode(api.response, bytes, api.versions[1] >= api.flexibleFrom, api.versions[1]);
      } catch (error) {
        expect(error.name).toBe('RangeError');
      }
    }),
    seeded,
  );
});

test('lengths are fixed-width in old versions, and varints of one more in flexible ones', () => {
  const codec = struct({ names: array(string.orNull) });
  expect(encode(codec, { names: ['a', null] }, false).toString('hex')).toBe('00000002000161ffff');
  expect(encode(codec, { names: ['a', null] }, true).toString('hex')).toBe('0302610000');
  expect(encode(string, 'x'.repeat(299), true).toString('hex', 0, 2)).toBe('ac02');
});

test('tagged fields from a newer broker are skipped', () => {
  const bytes = Buffer.from('03' + '07' + '020002aaaa0501bb' + '08' + '00', 'hex');
  expect(decode(array(struct({ n: int8 })), bytes, true)).toEqual([{ n: 7 }, { n: 8 }]);
});

describe('a member of a classic group', () => {
  const subscription = encode(ConsumerSubscription, { version: 9, topics: ['b'] }, false);
  const assignment = encode(ConsumerAssignment, { version: 9, topics: [{ topic: 'a', partitions: [1, 0] }] }, false);
  const described = (protocolType, fields) => {
    const member = { id: 'm', instanceId: null, clientId: 'c', host: '/10.0.0.1', subscription, assignment, ...fields };
    return classicGroupFacts({ state: 'Stable', protocolType, members: [member] }).members;
  };
  const bare = { id: 'm', clientId: 'c', host: '10.0.0.1', topics: [], assignment: [] };

  test('has the topics that it subscribes to or is assigned, whatever a later version appends', () => {
    expect(described('consumer', { subscription: Buffer.concat([subscription, Buffer.from('more')]) })).toEqual([
      { ...bare, topics: ['a', 'b'], assignment: [{ topic: 'a', partitions: [0, 1] }] },
    ]);
  });

  test('has no topics under a protocol other than the consumers’', () => {
    expect(described('connect')).toEqual([bare]);
  });

  test('is listed whatever bytes it sent', () => {
    fc.assert(
      fc.property(buffers(), buffers(), (subscription, assignment) => {
        expect(described('consumer', { subscription, assignment })).toMatchObject([{ id: 'm' }]);
      }),
      seeded,
    );
  });
});
