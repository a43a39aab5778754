import { expect } from 'chai';
import { helmIgnore } from './load.ts';

describe('a .helmignore', () => {
  for (const [rule, ignored, kept] of [
    ['db.yaml', ['db.yaml', 'templates/db.yaml'], ['mydb.yaml']],
    ['/*.md', ['README.md'], ['docs/a.md']],
    ['templates/*.txt', ['templates/a.txt'], ['charts/db/templates/a.txt', 'templates/b/a.txt']],
    ['ci/', ['ci/', 'templates/ci/'], ['ci']],
    ['a[0-9].y?ml', ['a1.yaml'], ['ab.yaml']],
    ['{a,b}', ['{a,b}'], ['a']],
    ['# a', ['templates/.hidden'], ['# a']],
    ['!a', ['b'], ['a']],
  ])
    it(`reads ${rule} as Helm does`, () => {
      const isIgnored = (path) => helmIgnore(`${rule}\r\n`)(path.replace(/\/$/, ''), path.endsWith('/'));
      expect([...ignored, ...kept].filter(isIgnored)).to.eql(ignored);
    });
});
