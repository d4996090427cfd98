import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { importRules } from './scripts/import-rules.js';

/** Which folders of src/ each folder may import. Everything points towards api/. */
const layers = {
  api: [],
  telemetry: [],
  model: ['api', 'telemetry'],
  scaling: ['api', 'model'],
  plan: ['api', 'model', 'scaling'],
  net: ['api', 'model'],
  kafka: ['api', 'model', 'net'],
  drivers: ['api', 'model', 'plan', 'net', 'kafka'],
  observe: ['api', 'model', 'plan', 'drivers'],
  kube: ['api', 'model', 'telemetry'],
  controller: ['api', 'model', 'scaling', 'plan', 'drivers', 'observe', 'kube', 'telemetry'],
  cli: ['api', 'model', 'scaling', 'plan', 'drivers', 'observe', 'telemetry'],
  client: ['api', 'model', 'net', 'kafka'],
  dispatcher: ['api', 'net', 'client', 'telemetry'],
};

/** Libraries that need care, and the one folder that may load each. Their types may go anywhere. */
const homes = {
  kafkajs: 'kafka',
  '@kubernetes/client-node': 'kube',
  'prom-client': 'telemetry',
  winston: 'telemetry',
};

/** Code that does no I/O, and reads neither the clock nor random numbers. */
const pureFiles = ['src/model/**', 'src/plan/**', 'src/scaling/**', 'src/drivers/*/policy/**'];

const libraryRules = Object.keys(layers).map((layer) => ({
  files: [`src/${layer}/**`],
  rules: {
    '@typescript-eslint/no-restricted-imports': [
      'error',
      {
        patterns: Object.entries(homes)
          .filter(([, home]) => home !== layer)
          .map(([name, home]) => ({ group: [name], allowTypeImports: true, message: `Load it in ${home}/.` })),
      },
    ],
  },
}));

export default defineConfig(
  { ignores: ['dist', '.sandbox'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['**/*.ts'],
    ignores: ['test/**'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true, allowBoolean: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      'max-depth': ['error', 3],
      'max-lines': ['error', 400],
      'max-lines-per-function': ['error', { max: 70, skipComments: true }],
    },
  },
  { files: ['test/**'], extends: [tseslint.configs.recommended], languageOptions: { globals: globals.jest } },
  ...libraryRules,
  {
    files: ['src/**'],
    plugins: { imports: importRules },
    rules: { 'imports/no-cycle': 'error', 'imports/layers': ['error', layers] },
  },
  {
    files: pureFiles,
    // The gate is shared by the Kubernetes client and the drivers, and it waits on timers.
    ignores: ['src/model/write-gate.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '^node:(?!crypto$|util$)', message: 'This code does no I/O.' }] },
      ],
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now' },
        { object: 'Math', property: 'random' },
      ],
    },
  },
);
