import { join } from 'node:path';
import { cached } from './cache.ts';
import { condaClient, findOnPath, fromConda } from './conda.ts';

const CLIENTS = {
  kafka: { conda: 'python-confluent-kafka', pypi: 'confluent-kafka', version: '2.14.0' },
  pulsar: { conda: 'pulsar-client', pypi: 'pulsar-client', version: '3.10.0' },
};

export type PythonClient = keyof typeof CLIENTS;

/** A Python that can import the client: conda-forge's on x86-64, otherwise a venv with the wheel from PyPI. */
export async function pythonProgram(client: PythonClient = 'kafka'): Promise<string> {
  const { conda, pypi, version } = CLIENTS[client];
  const python = findOnPath('python3');
  const packaged = process.arch === 'x64' && condaClient() !== undefined;
  if (!python || packaged)
    return join(await fromConda(`${conda}-${version}`, [`${conda}=${version}`], 'Python 3'), 'python');

  const dir = await cached(`venv-${pypi}-${version}`, async (venv, run) => {
    await run(python, ['-m', 'venv', venv]);
    await run(join(venv, 'bin', 'python'), ['-m', 'pip', 'install', `${pypi}==${version}`]);
  });
  return join(dir, 'bin', 'python');
}
