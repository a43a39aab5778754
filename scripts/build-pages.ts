// Builds each HTML page's template, script and style into dist/pages/, so that a run compiles nothing.
import { readFile } from 'node:fs/promises';
import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild';
import Handlebars from 'handlebars';
import { unique } from '../lib/support/collections.ts';
import { packageFile } from '../lib/support/package-files.ts';
import { helpers } from '../reports/html/template.ts';

const compileOptions = {
  preventIndent: true,
  knownHelpersOnly: true,
  knownHelpers: Object.fromEntries(Object.keys(helpers).map((name) => [name, true])),
};

/** Makes NAME.hbs a module whose default export renders it. {{> other}} is the file other.hbs. */
const templates: Plugin = {
  name: 'handlebars',
  setup({ onLoad }) {
    onLoad({ filter: /\.hbs$/ }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      const partials = unique(source.match(/(?<=\{\{> )\w+/g) ?? []);
      const lines = [
        `import { template } from ${JSON.stringify(packageFile('reports/html/template.ts'))};`,
        ...partials.map((name) => `import ${name} from '${name}.hbs';`),
        `export default template(${Handlebars.precompile(source, compileOptions)}, { ${partials.join()} });`,
      ];
      return { contents: lines.join('\n') };
    });
  },
};

const common: BuildOptions = {
  outdir: 'dist/pages',
  bundle: true,
  minify: true,
  metafile: true,
  plugins: [templates],
  nodePaths: ['reports/templates', 'catalog/templates'],
  logLevel: 'warning',
};

export async function buildPages(): Promise<Metafile[]> {
  const pages = (report: string, catalog: string, fleet: string): BuildOptions => ({
    ...common,
    entryPoints: { report, catalog, fleet },
  });
  const results = await Promise.all([
    build({
      ...pages('reports/templates/report.hbs', 'catalog/templates/catalog.hbs', 'reports/templates/fleet.hbs'),
      platform: 'node',
      alias: { handlebars: 'handlebars/runtime.js' },
      outExtension: { '.js': '.cjs' },
    }),
    build({
      ...pages('reports/browser/main.ts', 'catalog/browser/main.ts', 'reports/browser/fleet.ts'),
      target: 'es2022',
      // This build of the runtime carries its licence, which has to travel with every report.
      alias: { handlebars: 'handlebars/dist/handlebars.runtime.min.js' },
    }),
    build(pages('reports/styles/report.css', 'catalog/styles/catalog.css', 'reports/styles/fleet.css')),
  ]);
  return results.flatMap(({ metafile }) => metafile ?? []);
}
