/** `kubectl ocg import`: resources go to standard output, and what a person must know to standard error. */
import { Document, Scalar, visit } from 'yaml';
import type { KubeObject } from '../../api/kubernetes.ts';
import { readObjects, type Sources } from '../files.ts';
import { Exit, Failure, type Report } from '../outcome.ts';
import type { Session } from '../session.ts';
import { UNPRINTABLE } from '../text.ts';
import { convert, targetOf, type Subject, type Wishes } from './convert.ts';
import { checked, inCluster, inFiles, type Inventory } from './inventory.ts';
import { isKafka, scaledObject } from './keda.ts';
import { StrimziTopics, type TopicsPlace } from './topics.ts';

type Options = Sources & Wishes & TopicsPlace & { name?: string | undefined; takeTopics?: boolean };

/** Go reads more as a number than either version of YAML does. */
const NUMERIC = /^[-+]?[\d.][\da-fox_.+-]*$/i;
const needsQuotes = (text: string) => NUMERIC.test(text) || text.replaceAll('\n', '').search(UNPRINTABLE) >= 0;

/** kubectl reads YAML 1.1, where a bare `no` is false. Only within double quotes does an escaped character keep its meaning. */
function yamlOf(resource: object): string[] {
  const document = new Document(resource, { version: '1.1', aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'string' && needsQuotes(node.value)) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return ['---', ...document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).slice(0, -1).split('\n')];
}

const section = (title: string, items: string[]) =>
  items.length > 0 ? [`  ${title}`, ...items.map((it) => `    ${it}`)] : [];

function reportOf(data: Awaited<ReturnType<typeof convert>>): Report {
  const remarks = [
    `${data.resource.metadata.name}:`,
    ...section('Fill in before you apply it:', data.toFillIn),
    ...section('Not carried over:', data.notCarried),
    ...section('Take note:', data.remarks),
    ...section('Remove once the resource has taken over:', data.toRemove),
    ...section(
      'Deleting a KafkaTopic deletes its topic, until Strimzi has let go of it. With GitOps, commit the annotation alone first, and wait. Otherwise run:',
      data.handOver,
    ),
    ...(data.handOver.length > 0
      ? ['  Strimzi reports Unmanaged only from 0.44. If the wait times out, keep the KafkaTopic.']
      : []),
  ];
  const isWhole = data.toFillIn.length + data.notCarried.length === 0;
  return { data, lines: yamlOf(data.resource), remarks, exit: isWhole ? Exit.fine : Exit.findings };
}

async function subjectsIn(inventory: Inventory, given: string | undefined): Promise<Subject[]> {
  const name = given?.replace(/^.*\//, '');
  const hasKafka = ({ spec }: KubeObject & { spec?: { triggers?: unknown } | null }) =>
    !Array.isArray(spec?.triggers) || spec.triggers.some((it: object | null) => it && isKafka(it));
  const distinct = new Map((await inventory.list('ScaledObject')).map((it) => [JSON.stringify(it), it]));
  const all = [...distinct.values()]
    .filter((it) => name !== undefined || hasKafka(it))
    .map((it) => checked(scaledObject, it));
  const chosen = all.filter((it) => name === undefined || [it.metadata.name, targetOf(it).name].includes(name));

  const byTarget = Map.groupBy(chosen, (it) => `${it.metadata.namespace ?? ''} ${targetOf(it).name}`);
  const [rivals] = [...byTarget.values()].filter((it) => it.length > 1);
  if (rivals)
    throw new Failure(
      Exit.usage,
      `the ScaledObjects ${rivals.map((it) => it.metadata.name).join(' and ')} scale one workload: name one, or only its file`,
    );
  if (chosen.length > 0) return chosen;
  if (name !== undefined) return [name];
  const cure =
    'check the path or the namespace, or name a Deployment and pass --bootstrap-server, --topic and --group-id';
  throw new Failure(Exit.usage, `no ScaledObject with a Kafka trigger is in ${inventory.place}: ${cure}`);
}

export async function importConsumers({ kubectl }: Session, options: Options): Promise<Report[]> {
  const { ordering, key, keepWorkload, filename, kustomize, groupId, topic } = options;
  if (ordering === 'Global' && keepWorkload)
    throw new Failure(
      Exit.usage,
      'only a workload that the operator makes can be kept to one pod: remove --keep-workload',
    );
  if (ordering !== 'Global' && key !== undefined)
    throw new Failure(Exit.usage, '--key is for --ordering Global: add that, or remove it');

  const inventory = (filename ?? kustomize) ? inFiles(await readObjects(kubectl, options)) : inCluster(kubectl);
  const subjects = await subjectsIn(inventory, options.name);
  if (subjects.length > 1 && (groupId ?? topic ?? key) !== undefined)
    throw new Failure(
      Exit.usage,
      `--group-id, --topic and --key are for one consumer, but there are ${subjects.length}: name one`,
    );
  const strimzi = options.takeTopics ? new StrimziTopics(inventory, options) : undefined;

  const reports: Report[] = [];
  // In turn, so that it is always the first reader that takes a topic.
  for (const subject of subjects) {
    const report = await convert(subject, options, inventory, strimzi).then(reportOf, (error: unknown) => {
      if (!(error instanceof Failure)) throw error;
      const { name } = targetOf(subject);
      return {
        data: { name, error: error.message },
        lines: [],
        remarks: [`error: ${name}: ${error.message}`],
        exit: error.exit,
      };
    });
    reports.push(report);
  }
  if (kustomize)
    reports
      .at(-1)
      ?.remarks?.push(
        'Images and names are as Kustomize built them, so they will not follow it: for a resource inside the kustomization, import its base with -f.',
      );
  return reports;
}
