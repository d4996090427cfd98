/** Formats the result of `kubectl ocg import`: the resource as YAML, and the notes that go to standard error. */
import { Document, Scalar, visit } from 'yaml';
import type { CommandReport } from '../command.ts';
import { ExitCode } from '../exit.ts';
import { UNPRINTABLE } from '../text.ts';
import type { ImportResult } from './convert.ts';

/** kubectl's YAML parser, which is written in Go, reads more strings as numbers than either version of YAML does. */
const LOOKS_NUMERIC = /^[-+]?[\d.][\da-fox_.+-]*$/i;

/** An unprintable character is escaped on output, and the escape keeps its meaning only inside double quotes. */
const needsQuotes = (text: string) => LOOKS_NUMERIC.test(text) || text.replaceAll('\n', '').search(UNPRINTABLE) >= 0;

/** Writes YAML 1.1, because that is what kubectl reads. In that version, for example, an unquoted `no` means false. */
function yamlLines(resource: object): string[] {
  const document = new Document(resource, { version: '1.1', aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'string' && needsQuotes(node.value)) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  const yaml = document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
  const withoutFinalNewline = yaml.slice(0, -1);
  return ['---', ...withoutFinalNewline.split('\n')];
}

const section = (title: string, items: string[]) =>
  items.length > 0 ? [`  ${title}`, ...items.map((it) => `    ${it}`)] : [];

export function importReport(result: ImportResult): CommandReport {
  const stderrLines = [
    `${result.resource.metadata.name}:`,
    ...section('Fill in before you apply it:', result.toFillIn),
    ...section('Not carried over:', result.notCarried),
    ...section('Notes:', result.remarks),
    ...section('Remove once the resource has taken over:', result.toRemove),
    ...section(
      'Deleting a KafkaTopic also deletes its topic, unless Strimzi has stopped managing it. With GitOps, first commit only the annotation, and wait. Otherwise run:',
      result.handOver,
    ),
  ];
  if (result.handOver.length > 0) {
    stderrLines.push('  Strimzi reports Unmanaged only from version 0.44. If the wait times out, keep the KafkaTopic.');
  }
  const isComplete = result.toFillIn.length === 0 && result.notCarried.length === 0;
  const exitCode = isComplete ? ExitCode.ok : ExitCode.findings;
  return { data: result, lines: yamlLines(result.resource), stderrLines, exitCode };
}
