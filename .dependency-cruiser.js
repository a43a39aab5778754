// The layers of docs/architecture.md. Type imports count, both for the order and for cycles.
const LAYERS = [
  ['lib/support'],
  ['lib/kubernetes', 'lib/parse'],
  ['lib/config'],
  ['lib/snapshot'],
  ['lib/sources', 'lib/views'],
  ['lib/check'],
  ['lib/report'],
  ['lib/evaluate'],
  ['lib/run'],
  ['suites', 'reports', 'catalog', 'lib/fix'],
  ['cli', 'index.ts', 'mocha.ts'],
  ['scripts', 'test'],
];
// The catalog's page is built from the report's templates and styles.
const EXCEPTIONS = { catalog: ['reports'], 'mocha.ts': ['index.ts'] };

const within = (paths) => `^(${paths.join('|')})(/|$)`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const layerRules = LAYERS.flatMap((layer, index) =>
  layer.map((folder) => {
    const allowed = [folder, ...(EXCEPTIONS[folder] ?? [])];
    return forbid(
      'imports-only-from-layers-above',
      { path: within([folder]) },
      { path: within(LAYERS.slice(index).flat()), pathNot: within(allowed) },
    );
  }),
);

export default {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    ...layerRules,
    forbid('every-folder-has-a-layer', { path: '^lib/', pathNot: within(LAYERS.flat()) }, {}),
    forbid(
      'checks-see-only-their-inputs',
      { path: '^suites/' },
      { path: '^lib/(snapshot|sources|report|evaluate|run)/' },
    ),
    forbid('checks-are-pure', { path: '^suites/' }, { dependencyTypes: ['core'], pathNot: '^(node:)?(net|util)$' }),
    forbid('evaluation-is-pure', { path: '^lib/evaluate/' }, { dependencyTypes: ['core'], pathNot: '^(node:)?util$' }),
    forbid('evaluation-reads-no-source', { path: '^lib/evaluate/' }, { path: '^lib/sources/' }),
    forbid(
      'only-live-runs-load-the-cluster-client',
      { pathNot: '^(lib/sources/cluster|scripts)/' },
      { path: '@kubernetes/client-node', dependencyTypesNot: ['type-only'] },
    ),
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: 'node_modules',
    exclude: '\\.test\\.ts$',
    skipAnalysisNotInRules: true,
  },
};
