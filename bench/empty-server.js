/** A web server whose handler does nothing. A GET tells how many records it has had. */
import { createServer } from 'node:http';

let records = 0;

createServer((request, response) => {
  if (request.method === 'GET') return void response.end(String(records));
  records++;
  response.writeHead(204).end();
}).listen(Number(process.env.OCG_DELIVERY_PORT), '127.0.0.1');
