// Some libraries build Unicode tables as they load. That is a tenth of a small run, which mostly never calls them.
import { basename } from 'node:path';
import type { Plugin } from 'esbuild';

/** Each package must have a function as its default export. It is then loaded by the first call. */
export const loadOnCall = (...packages: string[]): Plugin => ({
  name: 'load-on-call',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: new RegExp(`^(${packages.join('|')})$`) }, ({ kind, path, resolveDir }) =>
      kind === 'import-statement'
        ? { path: `${path} of ${basename(resolveDir)}`, namespace: 'on-call', pluginData: { name: path, resolveDir } }
        : undefined,
    );
    onLoad({ filter: /./, namespace: 'on-call' }, ({ pluginData: { name, resolveDir } }) => ({
      contents: `export default (...args) => require(${JSON.stringify(name)}).default(...args);`,
      resolveDir,
    }));
  },
});
