/** Types for the internals of kafkajs 2.2.4 that this folder relies on. They are why its version is pinned. */

declare module 'kafkajs/src/broker/saslAuthenticator/*' {
  import type { Logger } from 'kafkajs';

  interface Exchange {
    request: { encode(): Promise<Buffer> };
    response: { decode(token: Buffer): Promise<unknown>; parse(decoded: unknown): Promise<{ i?: string }> };
  }

  export type AuthenticationProvider = (login: { username: string; password: string }) => (options: {
    logger: Logger;
    saslAuthenticate(exchange: Exchange): Promise<unknown>;
  }) => {
    authenticate(): Promise<void>;
  };

  const provider: AuthenticationProvider;
  export default provider;
}

declare module 'kafkajs/src/protocol/encoder.js' {
  export default class Encoder {
    writeBuffer(bytes: Buffer): this;
  }
}

declare module 'kafkajs/src/network/connection.js' {
  import type { ISocketFactory, Logger } from 'kafkajs';
  import type Encoder from 'kafkajs/src/protocol/encoder.js';

  export default class Connection {
    constructor(options: {
      host: string;
      port: number;
      clientId: string;
      logger: Logger;
      socketFactory: ISocketFactory;
      connectionTimeout: number;
      requestTimeout: number;
      enforceRequestTimeout: boolean;
    });

    requestQueue: { pending: unknown[]; scheduleCheckPendingRequests: () => void };
    processData: (chunk: Buffer) => void;
    connect(): Promise<unknown>;
    send(exchange: {
      request: { apiKey: number; apiVersion: number; apiName: string; encode(): Encoder };
      response: { decode(payload: Buffer): Buffer; parse(payload: Buffer): Buffer };
    }): Promise<Buffer>;
  }
}
