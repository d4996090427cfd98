/**
 * Two ESLint rules for the imports within `src/`. Both count imports of types too, which the usual plugins leave out of
 * their search for cycles.
 */
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import ts from 'typescript';

/** Caches each file's imports, together with the file's modification time when they were read. */
const parsed = new Map();

function importsOf(file) {
  if (!existsSync(file)) return [];
  const { mtimeMs } = statSync(file);
  if (parsed.get(file)?.mtimeMs !== mtimeMs) {
    const specifiers = ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles.map(({ fileName }) => fileName);
    const imports = specifiers.filter((it) => it.startsWith('.')).map((it) => resolve(dirname(file), it));
    parsed.set(file, { mtimeMs, imports });
  }
  return parsed.get(file).imports;
}

/** The shortest chain of imports that leads from one file to another, if there is one. */
function chainOfImports(from, to) {
  const chains = new Map([[from, [from]]]);
  for (const [file, chain] of chains) {
    if (file === to) return chain;
    for (const next of importsOf(file)) {
      if (!chains.has(next)) chains.set(next, [...chain, next]);
    }
  }
  return undefined;
}

/** Calls `check` with each relative import or re-export, and the file that it names. */
function forEachImport(context, check) {
  const visit = (node) => {
    const specifier = node.source?.value;
    if (specifier?.startsWith('.')) check(node, resolve(dirname(context.filename), specifier));
  };
  return { ImportDeclaration: visit, ExportAllDeclaration: visit, ExportNamedDeclaration: visit };
}

const noCycle = {
  create: (context) =>
    forEachImport(context, (node, target) => {
      const chain = chainOfImports(target, context.filename);
      if (!chain) return;
      const files = chain.map((file) => relative(context.cwd, file));
      context.report({ node, message: `This import closes a cycle: ${files.join(' -> ')}` });
    }),
};

/** The rule's option lists, for each folder of `src/`, the other folders that it may import. */
const layers = {
  meta: { schema: [{ type: 'object' }] },
  create(context) {
    const [allowed] = context.options;
    const pathOf = (file) => relative(join(context.cwd, 'src'), file).split(sep);
    const [layer, ownDriver] = pathOf(context.filename);
    return forEachImport(context, (node, target) => {
      const [other, driver] = pathOf(target);
      if (layer in allowed && other in allowed && other !== layer && !allowed[layer].includes(other)) {
        context.report({ node, message: `${layer}/ may not import ${other}/.` });
      }
      const isWithinDrivers = layer === 'drivers' && (ownDriver === driver || ownDriver === 'index.ts');
      if (other === 'drivers' && driver !== 'index.ts' && !isWithinDrivers) {
        context.report({ node, message: 'Reach a driver only through drivers/index.ts.' });
      }
    });
  },
};

export const importRules = { rules: { 'no-cycle': noCycle, layers } };
