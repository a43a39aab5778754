// A config file names paths from its own folder, and everything else takes them from the working folder.
import { isAbsolute, join } from 'node:path';
import type { Config } from './config.ts';
import { FRAMEWORKS } from './frameworks.ts';

/** Leaves `plugins` as written, since reports have always shown them so. */
export function withPathsFrom(folder: string, config: Config): Config {
  if (folder === '.') return config;
  const moved = (path: string): string => (isAbsolute(path) ? path : join(folder, path));
  const { acceptUnseen, inputs, kubernetes, charts, sources, units, images, frameworks, policies } = config;
  // A pattern that starts with ** or has no folder in it means any folder.
  const movedPattern = (glob: string): string => (glob.startsWith('**') || !glob.includes('/') ? glob : moved(glob));
  return {
    ...config,
    inputs: { exclude: inputs.exclude.map(movedPattern), include: inputs.include.map(movedPattern) },
    sources: sources.map((source) => ({ ...source, path: source.path && moved(source.path) })),
    acceptUnseen: acceptUnseen.map((entry) => ({ ...entry, file: entry.file && movedPattern(entry.file) })),
    kubernetes: { ...kubernetes, crds: kubernetes.crds.map(moved) },
    charts: charts.map((chart) => ({ ...chart, path: moved(chart.path), values: chart.values.map(moved) })),
    units: units.map((unit) => ({ ...unit, paths: unit.paths.map(moved) })),
    images: { ...images, signatures: images.signatures.map((rule) => ({ ...rule, key: moved(rule.key) })) },
    frameworks: frameworks.map((entry) => (typeof entry === 'string' && !FRAMEWORKS.has(entry) ? moved(entry) : entry)),
    policies: policies.map(moved),
  };
}
