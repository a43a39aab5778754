import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { marked } from 'marked';
import { packageFile, readPackageFile } from '../lib/support/package-files.ts';

const markdownIn = (folder) =>
  readdirSync(packageFile(folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(
    marked.lexer(readPackageFile(page)),
    (token) => void (types.includes(token.type) && found.push(token)),
  );
  return found;
}

/** As GitHub makes them. */
const anchorsOf = (page) =>
  tokensOf(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w\- ]/g, '')
      .replaceAll(' ', '-'),
  );

describe('the manual', () => {
  for (const page of [...markdownIn('.'), ...markdownIn('docs')].filter((page) => page !== 'CATALOG.md')) {
    it(`has no dead link in ${page}`, () => {
      const dead = tokensOf(page, 'link', 'image').filter(({ href }) => {
        if (/^https?:/.test(href)) return false;
        const [path, anchor] = href.split('#');
        const target = path ? join(dirname(page), path) : page;
        if (!existsSync(packageFile(target))) return true;
        return anchor !== undefined && anchorsOf(target).filter((each) => each === anchor).length !== 1;
      });
      expect(dead.map(({ href }) => href)).to.eql([]);
    });
  }

  it('has every page in the README', () => {
    for (const page of markdownIn('docs')) expect(readPackageFile('README.md')).to.include(`(${page}`);
  });
});
