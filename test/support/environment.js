import { TestEnvironment } from 'jest-environment-node';

const tailLines = 40;

/** Gives each test file the global `sandbox`, and shows what the operator logged during a test that fails. */
export default class SandboxEnvironment extends TestEnvironment {
  #logStart = 0;

  async setup() {
    await super.setup();
    if (!globalThis.sandbox) throw new Error('integration tests share one sandbox: run them with --runInBand');
    this.global.sandbox = globalThis.sandbox;
  }

  handleTestEvent({ name, test }) {
    const log = () => globalThis.sandbox.operator?.logs() ?? '';
    if (name === 'test_started') this.#logStart = log().length;
    if (name !== 'test_done' || test.errors.length === 0) return;
    const tail = log().slice(this.#logStart).trimEnd().split('\n').slice(-tailLines).join('\n');
    if (tail) process.stderr.write(`\nThe end of the operator's log during "${test.name}":\n${tail}\n\n`);
  }
}
