/**
 * An application for `delivery`, which prints each record once it has handled it, with the time at which it began.
 * Like most web servers, it works on when its client has gone.
 *
 * A record's headers script it. `status` is the answer until the file that `CURE_FILE` names exists, and `first-ms` is how
 * long this process works on the record the first time. All other work takes `WORK_MS`.
 */
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const { OCG_DELIVERY_PORT, WORK_MS = '0', CURE_FILE = '', LISTEN_FILE } = process.env;
const seen = new Set();

async function handle(request) {
  const value = await text(request);
  const { 'ce-id': id, 'ocg-header-status': status, 'ocg-header-first-ms': firstMs } = request.headers;
  if (status && !existsSync(CURE_FILE)) return Number(status);

  const from = Date.now();
  const isSlow = firstMs && !seen.has(id);
  if (isSlow) {
    seen.add(id);
    console.log(`slow: ${value}`);
  }
  await sleep(Number(isSlow ? firstMs : WORK_MS));
  const place = { partition: Number(request.headers['ocg-partition']), offset: Number(request.headers['ocg-offset']) };
  console.log(JSON.stringify({ at: Date.now(), from, pid: process.pid, ...place, value }));
  return 204;
}

while (LISTEN_FILE && !existsSync(LISTEN_FILE)) await sleep(50);
createServer((request, response) => {
  handle(request).then(
    (status) => response.writeHead(status).end(),
    () => response.destroy(),
  );
}).listen(Number(OCG_DELIVERY_PORT), '127.0.0.1');
