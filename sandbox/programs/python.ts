import { join } from 'node:path';
import { cached } from './cache.ts';
import { condaClient, findOnPath, fromConda } from './conda.ts';

const version = '2.14.0';

/** A Python that can import confluent_kafka: conda-forge's on x86-64, otherwise a venv with the wheel from PyPI. */
export async function pythonProgram(): Promise<string> {
  const python = findOnPath('python3');
  const packaged = process.arch === 'x64' && condaClient() !== undefined;
  if (python && !packaged) return inVenv(python);
  const bin = await fromConda(`python-confluent-kafka-${version}`, [`python-confluent-kafka=${version}`], 'Python 3');
  return join(bin, 'python');
}

async function inVenv(python: string): Promise<string> {
  const dir = await cached(`venv-confluent-kafka-${version}`, async (venv, run) => {
    await run(python, ['-m', 'venv', venv]);
    await run(join(venv, 'bin', 'python'), ['-m', 'pip', 'install', `confluent-kafka==${version}`]);
  });
  return join(dir, 'bin', 'python');
}
