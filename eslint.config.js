import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** Which folders of src/ each folder may import. Everything points towards api/. */
const layers = {
  api: [],
  scaling: ['api'],
  plan: ['api', 'scaling'],
  platforms: ['api', 'plan'],
  telemetry: [],
  kube: ['api', 'telemetry'],
  brokers: ['api', 'telemetry'],
  controller: ['api', 'scaling', 'plan', 'platforms', 'telemetry', 'kube', 'brokers'],
  cli: ['api', 'scaling', 'plan', 'platforms', 'telemetry', 'brokers', 'controller'],
  client: ['api', 'brokers'],
};

/** Libraries that need care, and the one folder that may load each. Their types may go anywhere. */
const homes = {
  kafkajs: 'brokers',
  '@kubernetes/client-node': 'kube',
  'prom-client': 'telemetry',
  winston: 'telemetry',
};

const pure = ['plan', 'platforms', 'scaling'];

const importRules = Object.entries(layers).map(([layer, allowed]) => ({
  files: [`src/${layer}/**`],
  rules: {
    '@typescript-eslint/no-restricted-imports': [
      'error',
      {
        patterns: [
          ...Object.keys(layers)
            .filter((other) => other !== layer && !allowed.includes(other))
            .map((other) => ({ group: [`**/../${other}/**`], message: `${layer}/ may not import ${other}/.` })),
          ...Object.entries(homes)
            .filter(([, home]) => home !== layer)
            .map(([name, home]) => ({ group: [name], allowTypeImports: true, message: `Load it in ${home}/.` })),
          ...(pure.includes(layer) ? [{ regex: '^node:(?!crypto$|util$)', message: `${layer}/ does no I/O.` }] : []),
        ],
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
  ...importRules,
  {
    files: pure.map((layer) => `src/${layer}/**`),
    rules: {
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now' },
        { object: 'Math', property: 'random' },
      ],
    },
  },
);
