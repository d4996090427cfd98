import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { cached } from './cache.ts';
import { findOnPath, fromConda } from './conda.ts';

const kafkaVersion = '4.3.2';

/** The user's Java if it is new enough for Kafka's brokers, or else conda-forge's. */
export async function javaProgram(): Promise<string> {
  const java = findOnPath('java');
  if (java && (await majorVersion(java)) >= 17) return java;
  return join(await fromConda('openjdk', ['openjdk>=17,<26'], 'Java 17 or later'), 'java');
}

/** The class path of Kafka's broker and tools. */
export async function kafkaClasspath(java: string): Promise<string> {
  const dir = await cached(`kafka-${kafkaVersion}`, async (cwd, run) => {
    const maven = findOnPath('mvn') ?? join(await fromConda('maven', ['maven'], 'Maven'), 'mvn');
    const pom = join(import.meta.dirname, 'kafka.pom.xml');
    const settings = [`-Dkafka.version=${kafkaVersion}`, `-DoutputDirectory=${join(cwd, 'libs')}`];
    const env = { JAVA_HOME: await javaHome(java) };
    await mkdir(cwd);
    await run(maven, ['--batch-mode', '--file', pom, ...settings, 'dependency:copy-dependencies'], { cwd, env });
  });
  return join(dir, 'libs', '*');
}

async function systemProperty(java: string, name: string): Promise<string | undefined> {
  const { stderr } = await execa(java, ['-XshowSettings:properties', '-version'], { reject: false });
  return new RegExp(`^ *${name} = (.*)$`, 'm').exec(stderr)?.[1];
}

async function majorVersion(java: string): Promise<number> {
  return Number(await systemProperty(java, 'java.specification.version'));
}

async function javaHome(java: string): Promise<string> {
  return (await systemProperty(java, 'java.home')) ?? dirname(dirname(java));
}
