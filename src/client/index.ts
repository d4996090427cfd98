/**
 * The public interface of the client library, a Kafka producer and consumer that keep order. It is packed as
 * `ordered-consumer-client`, and is also `ordered-consumer-operator/client`. It loads no Kubernetes code.
 */
export { consume, transform } from './consumer/consume.ts';
export type { AroundHandler, ConsumedRecord, Handler, HandlerContext } from './consumer/record.ts';
export { decoded, json, text, type DecodedRecord, type Decoder } from './decoders.ts';
export { HealthCheck, type Health } from './health.ts';
export type { ConsumerOptions, ProducerOptions } from './options.ts';
export { evenPartitioner, javaPartitioner, type Partitioner } from './partitioners.ts';
export { PermanentError } from './permanent.ts';
export type { OutgoingRecord } from './producer/addressing.ts';
export { SendError, type Receipt } from './producer/pending-record.ts';
export { createProducer, type Producer } from './producer/producer.ts';
export { testHandler, type TestOutcome, type TestRecord } from './testing.ts';
