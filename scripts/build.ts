// Bundles the command and the library into dist/. With --no-types it leaves out the slow parts: the declarations and the SBOM.
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { ON_DEMAND_MODULES } from '../lib/support/on-demand.ts';
import { buildPages } from './build-pages.ts';
import { licencesOf, packagesBehind } from './bundled-packages.ts';
import { fewChunks } from './few-chunks.ts';
import { loadOnCall } from './load-on-call.ts';

rmSync('dist', { recursive: true, force: true });
// Every library is bundled: finding and compiling their many files would be much of a small run, and installing them
// whole would take ten times the space.
const { metafile } = await build({
  entryPoints: { cli: 'cli/bin.ts', index: 'index.ts', mocha: 'mocha.ts', ...ON_DEMAND_MODULES },
  outdir: 'dist',
  bundle: true,
  // Dynamic imports become chunks, so a run on files never loads the cluster client.
  splitting: true,
  plugins: [fewChunks('index.ts'), loadOnCall('string-width', 'wrap-ansi')],
  // Less to compile at each start. Names stay, so that a stack trace can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // CommonJS libraries require Node's own modules.
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  metafile: true,
  logLevel: 'warning',
});
chmodSync('dist/cli.js', 0o755);

const inputs = [metafile, ...(await buildPages())].flatMap((bundle) => Object.keys(bundle.inputs));
if (!process.argv.includes('--no-types')) {
  const { buildTypes } = await import('./build-types.ts');
  const { sbomOf } = await import('./sbom.ts');
  writeFileSync('dist/sbom.cdx.json', sbomOf(packagesBehind(inputs).map(({ name, version }) => `${name}@${version}`)));
  inputs.push(...(await buildTypes()));
}
writeFileSync('dist/THIRD-PARTY.md', licencesOf(packagesBehind(inputs)));
