import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Linter } from 'eslint';
import tseslint from 'typescript-eslint';
import { importRules } from '../../scripts/import-rules.js';

/** Lints the first of the files, in a project that consists of them all. */
function complaintsAbout(files) {
  const cwd = mkdtempSync(join(tmpdir(), 'import-rules-'));
  try {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, 'src', name)), { recursive: true });
      writeFileSync(join(cwd, 'src', name), text);
    }
    const config = {
      files: ['**/*.ts'],
      languageOptions: { parser: tseslint.parser },
      plugins: { imports: importRules },
      rules: {
        'imports/no-cycle': 'error',
        'imports/layers': ['error', { api: [], plan: ['api', 'drivers'], drivers: [] }],
      },
    };
    const [[name, text]] = Object.entries(files);
    return new Linter({ cwd }).verify(text, config, join(cwd, 'src', name)).map(({ message }) => message);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

test('a cycle is refused, even if it runs through an import of types', () => {
  const files = { 'plan/a.ts': "import { b } from './b.ts';", 'plan/b.ts': "import type { A } from './a.ts';" };
  expect(complaintsAbout(files)).toEqual(['This import closes a cycle: src/plan/b.ts -> src/plan/a.ts']);
});

test('a folder imports only the folders that are listed for it', () => {
  expect(complaintsAbout({ 'plan/a.ts': "import '../api/b.ts';" })).toEqual([]);
  expect(complaintsAbout({ 'api/a.ts': "import '../plan/b.ts';" })).toEqual(['api/ may not import plan/.']);
});

test('a driver is reached only through the table of drivers', () => {
  const refusal = ['Reach a driver only through drivers/index.ts.'];
  expect(complaintsAbout({ 'plan/a.ts': "import '../drivers/index.ts';" })).toEqual([]);
  expect(complaintsAbout({ 'plan/a.ts': "import '../drivers/kafka/index.ts';" })).toEqual(refusal);
  expect(complaintsAbout({ 'drivers/pulsar/a.ts': "import '../kafka/b.ts';" })).toEqual(refusal);
});
