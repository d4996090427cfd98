import { execaNode } from 'execa';

test("the operator loads without client-node's generated API", async () => {
  const program = `
    import { registerHooks } from 'node:module';
    const loaded = [];
    registerHooks({
      load(url, context, next) {
        loaded.push(url);
        return next(url, context);
      },
    });
    const { withoutGeneratedApi } = await import('./src/kube/client-node.ts');
    const { Replica } = await withoutGeneratedApi(() => import('./src/controller/replica.ts'));
    console.log(JSON.stringify([typeof Replica, loaded.filter((url) => /gen.apis|undici/.test(url)).length]));`;
  const { stdout } = await execaNode('-', { nodeOptions: ['--input-type=module', '--eval', program] });
  expect(JSON.parse(stdout)).toEqual(['function', 0]);
});
