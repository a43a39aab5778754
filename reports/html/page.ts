// One offline HTML file, from the parts that scripts/build-pages.ts made.
import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { packageFile, readPackageFile } from '../../lib/support/package-files.ts';
import { printable, shortened } from '../../lib/support/text.ts';

const hashOf = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** Every character but letters and digits is escaped, so that the text can end neither the string nor the element. */
function runningHead(text: string): string {
  const content = printable(shortened(text, 120)).replace(
    /[^A-Za-z\d]/gu,
    (char) => `\\${char.codePointAt(0)?.toString(16)} `,
  );
  return `@page{@top-left{content:"${content}";font:8pt sans-serif}}`;
}

/** Each item of `data` becomes a JSON element of its own, so that neither Node nor the browser needs one long string. */
export function* renderPage(
  name: 'report' | 'catalog' | 'fleet',
  view: { subject?: string } & Record<string, unknown>,
  data: Iterable<object> = [],
): Generator<string> {
  const built = `dist/pages/${name}`;
  const template = createRequire(import.meta.url)(packageFile(`${built}.cjs`)) as { default(view: object): string };
  const style = readPackageFile(`${built}.css`) + (view.subject ? runningHead(view.subject) : '');
  const script = readPackageFile(`${built}.js`);
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; img-src data:; base-uri 'none'; form-action 'none'`;

  yield template.default({ ...view, style, policy });
  for (const item of data)
    yield `<script type="application/json">${JSON.stringify(item).replaceAll('<', '\\u003c')}</script>\n`;
  yield `<script>${script}</script>\n</body>\n</html>\n`;
}
