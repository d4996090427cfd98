// Reads ORDERS, and writes SHIPMENTS, BILLING and INVENTORY: all three or none, once, and in each customer's order.
import { transform } from 'ordered-consumer-operator/client';

const { TOPIC_PREFIX = '' } = process.env;

await transform(({ key, value }) => {
  const order = JSON.parse(value);
  return [
    { topic: `${TOPIC_PREFIX}SHIPMENTS`, key, eventType: 'shipment_requested', value: JSON.stringify(order) },
    { topic: `${TOPIC_PREFIX}BILLING`, key, eventType: 'invoice_requested', value: JSON.stringify(order) },
    { topic: `${TOPIC_PREFIX}INVENTORY`, key, eventType: 'stock_reserved', value: JSON.stringify(order) },
  ];
});
