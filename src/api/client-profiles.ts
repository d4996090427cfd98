/**
 * The consumer settings of each profile. The operator writes them into the client files, and the client library uses
 * them when it has no such file.
 */

/**
 * The members are the values of `isolation.level`, `max.poll.records`, `max.poll.interval.ms` and `session.timeout.ms`,
 * in that order.
 */
export const CLIENT_PROFILES = {
  Durable: { isolation: 'read_committed', records: '100', interval: '300000', session: '15000' },
  Available: { isolation: 'read_uncommitted', records: '1000', interval: '600000', session: '45000' },
};
