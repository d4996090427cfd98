/**
 * `kubectl ocg import`: generates an OrderedConsumerGroup for each consumer that runs as a Deployment with KEDA. The
 * resources go to standard output, and the notes for the user to standard error.
 */
import type { KubeObject } from '../../api/kubernetes.ts';
import type { CommandContext, CommandReport } from '../command.ts';
import { CommandError, usageError } from '../exit.ts';
import { readObjects, type FileFlags } from '../files.ts';
import { convert, scaleTargetOf, type ConversionFlags, type ExistingConsumer } from './convert.ts';
import { isKafkaTrigger, scaledObjectSchema } from './keda.ts';
import { clusterFinder, fileFinder, parseObject, type ObjectFinder } from './object-finder.ts';
import { importReport } from './report.ts';
import { StrimziTopics, type StrimziFlags } from './strimzi.ts';

type ImportOptions = FileFlags & ConversionFlags & StrimziFlags & { name?: string | undefined; takeTopics?: boolean };

/** A ScaledObject whose triggers are malformed passes too, so that parsing it reports the mistake. */
function mayHaveKafkaTrigger({ spec }: KubeObject & { spec?: { triggers?: unknown } | null }): boolean {
  return !Array.isArray(spec?.triggers) || spec.triggers.some((it: object | null) => it && isKafkaTrigger(it));
}

async function findConsumers(finder: ObjectFinder, nameArgument: string | undefined): Promise<ExistingConsumer[]> {
  // The argument may start with a kind, as in `deployment/orders`.
  const name = nameArgument?.replace(/^.*\//, '');
  const listed = await finder.list('ScaledObject');
  const distinct = new Map(listed.map((it) => [JSON.stringify(it), it]));
  const scaledObjects = [...distinct.values()]
    .filter((it) => name !== undefined || mayHaveKafkaTrigger(it))
    .map((it) => parseObject(scaledObjectSchema, it))
    .filter((it) => name === undefined || [it.metadata.name, scaleTargetOf(it).name].includes(name));

  const byTarget = Map.groupBy(scaledObjects, (it) => `${it.metadata.namespace ?? ''} ${scaleTargetOf(it).name}`);
  const conflicting = [...byTarget.values()].find((it) => it.length > 1);
  if (conflicting) {
    const names = conflicting.map((it) => it.metadata.name).join(' and ');
    throw usageError(`the ScaledObjects ${names} scale the same workload: name one of them, or pass only its file`);
  }
  if (scaledObjects.length > 0) return scaledObjects;
  if (name !== undefined) return [name];
  const cure =
    'check the path or the namespace, or name a Deployment and pass --bootstrap-server, --topic and --group-id';
  throw usageError(`no ScaledObject with a Kafka trigger is in ${finder.location}: ${cure}`);
}

/** A consumer that cannot be converted gets a report of its own, so that the others are still printed. */
function failureReport(consumer: ExistingConsumer, error: unknown): CommandReport {
  if (!(error instanceof CommandError)) throw error;
  const { name } = scaleTargetOf(consumer);
  return {
    data: { name, error: error.message },
    lines: [],
    stderrLines: [`error: ${name}: ${error.message}`],
    exitCode: error.exitCode,
  };
}

export async function importConsumers({ kubectl }: CommandContext, options: ImportOptions): Promise<CommandReport[]> {
  const { ordering, key, keepWorkload, filename, kustomize, groupId, topic } = options;
  if (ordering === 'Global' && keepWorkload) {
    throw usageError(
      'the operator can guarantee a single pod only in a workload that it creates: remove --keep-workload',
    );
  }
  if (ordering !== 'Global' && key !== undefined) {
    throw usageError('--key applies only to Global ordering: add --ordering Global, or remove --key');
  }

  const readsFiles = Boolean(filename ?? kustomize);
  const finder = readsFiles ? fileFinder(await readObjects(kubectl, options)) : clusterFinder(kubectl);
  const consumers = await findConsumers(finder, options.name);
  const hasSingleConsumerFlag = [groupId, topic, key].some((flag) => flag !== undefined);
  if (consumers.length > 1 && hasSingleConsumerFlag) {
    throw usageError(
      `--group-id, --topic and --key apply to one consumer, but ${consumers.length} were found: name one`,
    );
  }
  const strimzi = options.takeTopics ? new StrimziTopics(finder, options) : undefined;

  const reports: CommandReport[] = [];
  // The consumers are converted one at a time, so that a shared topic always goes to the first of its consumers.
  for (const consumer of consumers) {
    const conversion = convert(consumer, options, finder, strimzi);
    reports.push(await conversion.then(importReport, (error: unknown) => failureReport(consumer, error)));
  }
  if (kustomize) {
    const warning =
      'Images and names are copied as Kustomize built them, and will not follow later changes to the kustomization. For a resource that goes inside the kustomization, import its base with -f.';
    reports.at(-1)?.stderrLines?.push(warning);
  }
  return reports;
}
