/** Tests the client against a small HTTP server, for the faults that a real API server cannot produce on demand. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { KubeConfig } from '@kubernetes/client-node';
import { eventually } from '../../../sandbox/wait.ts';
import { KubeClient } from '../../../src/kube/client.ts';
import { Informer } from '../../../src/kube/informer.ts';
import { pods } from '../../../src/kube/kinds.ts';
import { OperatorMetrics } from '../../../src/telemetry/metrics.ts';

const ref = { namespace: 'ns', name: 'a' };
const cleanUps = [];
afterEach(() => cleanUps.splice(0).forEach((cleanUp) => cleanUp()));

const json =
  (body, status = 200, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify(body));
const ok = json({});
const silence = () => {};
const throttled = (seconds) => json({}, 429, { 'retry-after': seconds });

/** The server sends these responses in order, and leaves later requests unanswered. */
async function setUp(responses, { user = {}, deadlineMs = 10_000 } = {}) {
  const requests = [];
  const server = createServer(({ url, headers, socket }, response) => {
    requests.push({ url, token: headers.authorization, socket, at: performance.now() });
    responses.shift()?.(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const config = new KubeConfig();
  const cluster = { name: 'c', server: `http://127.0.0.1:${server.address().port}/prefix/`, skipTLSVerify: true };
  config.loadFromClusterAndUser(cluster, { name: 'u', ...user });
  const client = new KubeClient(config, new OperatorMetrics(), { deadlineMs });
  cleanUps.push(
    () => client.close(),
    () => server.close(),
  );
  return { client, requests };
}

test("requests share a connection, keep the server's path, and encode names", async () => {
  const { client, requests } = await setUp([ok, ok]);
  await client.get(pods, ref);
  await client.get(pods, { ...ref, name: 'a?b#c' });
  expect(requests[1].url).toBe('/prefix/api/v1/namespaces/ns/pods/a%3Fb%23c');
  expect(requests[1].socket).toBe(requests[0].socket);
});

test.each(['', '..', 'a/status'])('the name "%s" is refused before it can address something else', async (name) => {
  const { client } = await setUp([]);
  await expect(client.delete(pods, { ...ref, name })).rejects.toThrow('cannot be the name');
});

test('a 429 is retried after Retry-After, unless that is past the deadline', async () => {
  const { client, requests } = await setUp([throttled(1), ok, throttled(60)]);
  await client.get(pods, ref);
  expect(requests[1].at - requests[0].at).toBeGreaterThan(990);
  await expect(client.get(pods, ref)).rejects.toMatchObject({ status: 429, retryAfterMs: 60_000 });
});

test.each([
  ['never answers', silence],
  ['stops in the middle of a response', (response) => response.write('{')],
])('a request to a server that %s fails at the deadline', async (_fault, answer) => {
  const { client } = await setUp([answer], { deadlineMs: 100 });
  await expect(client.get(pods, ref)).rejects.toThrow(/GET http.*pods\/a: no answer for 0.1 s/);
});

test('closing fails the requests in flight, and later ones', async () => {
  const { client } = await setUp([() => client.close()]);
  await expect(client.get(pods, ref)).rejects.toThrow('closed');
  await expect(client.get(pods, ref)).rejects.toThrow('closed');
});

test("a load balancer's plain text becomes a KubeError too", async () => {
  const { client } = await setUp([(response) => response.writeHead(502).end('Bad Gateway\n')]);
  await expect(client.get(pods, ref)).rejects.toMatchObject({ status: 502, message: 'HTTP 502: Bad Gateway' });
});

test("the kubeconfig's exec plugin supplies the token", async () => {
  const credential = JSON.stringify({ status: { token: 'from-plugin' } });
  const exec = { command: process.execPath, args: ['-p', JSON.stringify(credential)] };
  const { client, requests } = await setUp([ok], { user: { exec } });
  await client.get(pods, ref);
  expect(requests[0].token).toBe('Bearer from-plugin');
});

describe('an informer', () => {
  const pod = (name, resourceVersion) => ({ metadata: { ...ref, name, uid: name, resourceVersion } });
  const page = (items, more) => json({ metadata: { resourceVersion: '5', continue: more }, items });
  const log = { child: () => log, debug: silence, warn: silence, error: silence };

  function informerOn(client, onChange = silence) {
    const informer = new Informer(client, pods, { onChange, log });
    cleanUps.unshift(() => informer.stop());
    return informer;
  }

  test('keeps nothing of a list that failed half way', async () => {
    const { client } = await setUp([
      json({}, 500),
      page([pod('gone', '1')], 'more'),
      json({}, 410),
      page([pod('a', '2')]),
    ]);
    const informer = informerOn(client);
    await informer.start();
    expect(informer.list()).toEqual([{ apiVersion: 'v1', kind: 'Pod', ...pod('a', '2') }]);
  });

  test('resumes at the last bookmark after a 429, when the server allows', async () => {
    const bookmark = (response) => response.end(`${JSON.stringify({ type: 'BOOKMARK', object: pod('', '9') })}\n`);
    const { client, requests } = await setUp([page([]), bookmark, throttled(1)]);
    await informerOn(client).start();
    await eventually(() => expect(requests[3].url).toContain('resourceVersion=9'));
    expect(requests[3].at - requests[2].at).toBeGreaterThan(990);
  });

  test('keeps running when onChange throws', async () => {
    const { client } = await setUp([page([pod('a', '1'), pod('b', '2')])]);
    const seen = [];
    await informerOn(client, (_before, after) => {
      seen.push(after.metadata.name);
      throw new Error('broken');
    }).start();
    expect(seen).toEqual(['a', 'b']);
  });

  test('that is stopped before its first list resolves `start` without having synced', async () => {
    const { client } = await setUp([() => informer.stop()]);
    const informer = informerOn(client);
    await informer.start();
    expect(informer.hasSynced).toBe(false);
  });
});
