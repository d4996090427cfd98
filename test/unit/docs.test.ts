import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const read = (path) => readFileSync(path, 'utf8');

test('every reason that the operator gives is in docs/reasons.md', () => {
  const source = globSync('src/{plan,scaling,controller}/**/*.ts').map(read).join('');
  const reasons = [...source.matchAll(/(?:(?:stalled|waiting|normal|warning)\(\s*|reason: )'(\w+)'/g)].map(
    ([, it]) => it,
  );
  expect(reasons).toContain('GrowthRefused');
  expect(reasons.filter((reason) => !read('docs/reasons.md').includes(`\`${reason}\``))).toEqual([]);
});

test.each(globSync(['*.md', 'docs/*.md']))('the links of %s lead somewhere', (page) => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...read(page).matchAll(/\]\(([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
    const path = file ? join(dirname(page), file) : page;
    return !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
