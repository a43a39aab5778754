// Reports get shared, and a config may hold passwords.
import type { Config } from '../config/config.ts';
import { redactSetting, redactUrl } from '../snapshot/credentials.ts';
import { redactField } from '../snapshot/redact.ts';

const redactValues = (values: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(redactField(name, value))]));

export const withoutCredentials = (config: Config): Config => ({
  ...config,
  charts: config.charts.map((chart) => ({ ...chart, set: chart.set.map(redactSetting) })),
  sources: config.sources.map(({ url, path, mirror }) => ({
    url: redactUrl(url),
    path,
    mirror: mirror && redactUrl(mirror),
  })),
  clusters: config.clusters.map((cluster) => ({
    ...cluster,
    server: redactUrl(cluster.server),
    annotations: redactValues(cluster.annotations),
  })),
  variables: redactValues(config.variables),
});
