// esbuild makes a chunk for each combination of entry points that share code. A run would load over seventy.
import { relative, resolve } from 'node:path';
import type { Plugin } from 'esbuild';

/** Lets each dynamic import depend on all of `core`, which is loaded by then. So the core stays in one piece. */
export const fewChunks = (core: string): Plugin => ({
  name: 'few-chunks',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' ? { path: relative('.', resolve(resolveDir, path)), namespace: 'lazy' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `import ${JSON.stringify(resolve(core))}; export * from ${JSON.stringify(resolve(path))};`,
      resolveDir: '.',
    }));
  },
});
