import { globSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { parse } from 'yaml';
import { editorSchema } from '../../../scripts/editor-schema.ts';
import { manifestOf, podOf } from '../../support/manifests.ts';

const validate = new Ajv().compile(editorSchema);

test.each(globSync('examples/*.yaml'))('%s passes', (path) => {
  validate(parse(readFileSync(path, 'utf8')));
  expect(validate.errors).toBeNull();
});

test.each([{ topic: [] }, { profile: 'durable' }, { template: podOf({ imagePulPolicy: 'Always' }) }])(
  '%j fails',
  (spec) => {
    expect(validate(manifestOf({ name: 'app' }, spec))).toBe(false);
  },
);
