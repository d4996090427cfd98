import { globSync, readFileSync } from 'node:fs';

const sources = globSync('src/**/*.ts').map((path) => ({ path, text: readFileSync(path, 'utf8') }));

test('every source file begins with a comment that says what it is for', () => {
  const uncommented = sources.filter(({ text }) => !/^(#!.*\n)?\/\*\*/.test(text));
  expect(uncommented.map(({ path }) => path)).toEqual([]);
});

test('no two types have the same name', () => {
  const declarations = sources.flatMap(({ path, text }) =>
    Array.from(text.matchAll(/^(?:export )?(?:interface|type|class) (\w+)/gm), ([, name]) => ({ name, path })),
  );
  const repeated = [...Map.groupBy(declarations, ({ name }) => name).values()].filter((same) => same.length > 1);
  expect(repeated.flat()).toEqual([]);
});
