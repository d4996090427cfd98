/** What each profile sets for a Kafka consumer: in the client files, and in the library where it has none. */
export const CLIENT_PROFILES = {
  Durable: { isolation: 'read_committed', records: '100', interval: '300000', session: '15000' },
  Available: { isolation: 'read_uncommitted', records: '1000', interval: '600000', session: '45000' },
};
