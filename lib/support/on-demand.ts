// Checks run synchronously, so code that few runs need cannot come through import().
import { createRequire } from 'node:module';
import { lazy } from './collections.ts';
import { packageFile } from './package-files.ts';

/** The build makes each of these a file of its own in dist/. */
export const ON_DEMAND_MODULES = {
  'cel-compiler': 'lib/kubernetes/cel/compile/index.ts',
  'crd-rules': 'lib/kubernetes/cel/crd-rules.ts',
  re2: 'lib/support/re2.ts',
};

const isBundled = !import.meta.url.endsWith('.ts');

/** Loads the module at the first call. Import its type with `import type`, which loads nothing. */
export const onDemand = <Module>(name: keyof typeof ON_DEMAND_MODULES): (() => Module) =>
  lazy(
    () => createRequire(import.meta.url)(isBundled ? `./${name}.js` : packageFile(ON_DEMAND_MODULES[name])) as Module,
  );
