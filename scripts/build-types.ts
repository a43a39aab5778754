// Writes the public declarations into dist/types/, with the parts of the libraries' types that they refer to.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import { plainDeclarations } from './plain-types.ts';

const UNBUNDLED = 'dist/declarations';

const FROM_SCHEMAS = ['lib/config/config.ts', 'lib/report/report.ts'];

/** A model of the client library, as the fields of its JSON alone. */
const asInterface = (model: string): string =>
  model
    .replace(/\/\*\*.*?\*\/\s*|static [^{;]*(\{.*?\}[^;]*)?;\s*|constructor\(\);\s*/gs, '')
    .replace('export declare class', 'export interface');

/** Returns the files whose declarations went in. */
export async function buildTypes(): Promise<string[]> {
  const compiler = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  const flags = ['--project', 'tsconfig.build.json', '--outDir', UNBUNDLED];
  execFileSync(process.execPath, [compiler, ...flags], { stdio: 'inherit' });

  for (const [file, text] of plainDeclarations(FROM_SCHEMAS))
    writeFileSync(`${UNBUNDLED}/${file.replace(/ts$/, 'd.ts')}`, text);

  const bundle = await rollup({
    input: { index: `${UNBUNDLED}/index.d.ts`, mocha: `${UNBUNDLED}/mocha.d.ts` },
    plugins: [
      // The library's own entry would bring in its HTTP client's types too.
      {
        name: 'kubernetes-models',
        resolveId: (id) =>
          id === '@kubernetes/client-node'
            ? createRequire(import.meta.url).resolve(`${id}/dist/gen/models/all.d.ts`)
            : null,
        load: (id) => (id.includes('/dist/gen/models/') ? asInterface(readFileSync(id, 'utf8')) : null),
      },
      dts({ respectExternal: true }),
    ],
    external: (id) => isBuiltin(id),
    treeshake: { moduleSideEffects: false },
    logLevel: 'silent',
  });
  const { output } = await bundle.write({ dir: 'dist/types', chunkFileNames: 'shared.d.ts' });
  rmSync(UNBUNDLED, { recursive: true });
  return output.flatMap((chunk) => (chunk.type === 'chunk' ? chunk.moduleIds : []));
}
