/** Records as the dispatcher's handler gets them. */
const bytes = (content) => (content === null ? null : Buffer.from(content));

export const recordOf = ({ key = 'k', value = 'v', headers = {}, ...fields } = {}) => ({
  topic: 'orders',
  partition: 2,
  offset: 7,
  timestamp: 1_700_000_000_000,
  key: bytes(key),
  value: bytes(value),
  headers: Object.fromEntries(Object.entries(headers).map(([name, content]) => [name, bytes(content)])),
  eventType: headers['event-type'],
  ...fields,
});
