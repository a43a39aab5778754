import { compliant, defineCheck, nonCompliant, unknown } from '../../lib/check/check.ts';
import { nameOf, reference } from '../../lib/kubernetes/api/objects.ts';
import { CATALOG_SOURCE, PACKAGE_MANIFEST, type PackageManifest, SUBSCRIPTION } from '../../lib/kubernetes/olm/olm.ts';
import { groupBy, uniqueSorted } from '../../lib/support/collections.ts';
import { plural } from '../../lib/support/text.ts';
import { csvs } from '../../lib/views/operators/operators.ts';
import { subscriptionOf } from '../../lib/views/operators/subscriptions.ts';
import { lookup } from '../../lib/views/resources.ts';
import { csv, manifests } from '../examples.ts';
import { COMMON } from '../scenarios.ts';

const bundlesIn = ({ status }: PackageManifest): string[] =>
  (status?.channels ?? []).flatMap(({ currentCSV, entries = [] }) => [
    ...entries.map(({ name }) => name),
    ...(currentCSV ? [currentCSV] : []),
  ]);

const catalogOf = (...releases: string[]): string =>
  manifests(
    csv(),
    `
      apiVersion: packages.operators.coreos.com/v1
      kind: PackageManifest
      metadata: {name: widget, namespace: operators}
      status:
        catalogSource: partners
        catalogSourceNamespace: olm
        channels:
          - currentCSV: widget.v1.2.0
            entries: [${releases.map((release) => `{name: widget.v${release}}`).join(', ')}]`,
  );

export const catalogsourceBundleCount = defineCheck({
  id: 'operator-catalogsource-bundle-count',
  suite: 'operator',
  ...COMMON,
  description:
    'The catalog that an operator comes from holds at most `operators.maxCatalogBundles` bundles (default 1000), as its PackageManifests show them.',
  rationale:
    'A catalog pod keeps its whole index in memory, and OLM reads it for every resolution. A large one starts slowly, which small and disconnected clusters feel most.',
  remediation: 'Build a catalog with only the packages and releases that the cluster needs, and subscribe to that.',
  certsuite: {
    comparison: 'mixed',
    difference:
      'certsuite counts a bundle once for each channel that it is in, and finds the catalog only of a CSV that heads a channel. Here each bundle counts once, and the Subscription or any channel entry leads to the catalog.',
  },
  examples: {
    config: 'operators: {maxCatalogBundles: 2}',
    failing: catalogOf('1.0.0', '1.1.0', '1.2.0'),
    passing: catalogOf('1.1.0', '1.2.0'),
  },
  inputs: {
    csvs,
    subscriptions: lookup(SUBSCRIPTION),
    packages: lookup(PACKAGE_MANIFEST, { optional: true, everywhere: true }),
    sources: lookup(CATALOG_SOURCE, { optional: true }),
  },
  skipReason: 'No PackageManifest shows the catalog of an operator in scope.',
  *run({ csvs, subscriptions, packages, sources }, { config }) {
    const most = config.operators.maxCatalogBundles;
    const catalogs = new Map(
      [...groupBy(packages.all, ({ status }) => `${status?.catalogSourceNamespace}/${status?.catalogSource}`)].map(
        ([address, manifests]) => [address, new Set(manifests.flatMap(bundlesIn))],
      ),
    );
    const users: [address: string, operator: string][] = [];
    for (const csv of csvs) {
      const { source, sourceNamespace } = subscriptionOf(csv, subscriptions)?.spec ?? {};
      const subscribed = source && `${sourceNamespace}/${source}`;
      const found = [...catalogs].filter(([address, bundles]) =>
        subscribed ? address === subscribed : bundles.has(nameOf(csv)),
      );
      users.push(...found.map(([address]): [string, string] => [address, nameOf(csv)]));
      const notListed = subscribed && catalogs.size > 0 ? `no PackageManifest comes from ${subscribed}` : undefined;
      const unread = found.length === 0 && (packages.unread(csv.metadata.namespace) ?? notListed);
      if (unread) yield unknown(csv, `The size of its catalog is not known: ${unread}.`);
    }

    for (const [address, operators] of groupBy(users, ([address]) => address)) {
      const [namespace, name = ''] = address.split('/');
      const subject =
        sources.named(name, namespace) ??
        reference(`${CATALOG_SOURCE.group}/v1alpha1`, CATALOG_SOURCE.kind, name, namespace);
      const count = catalogs.get(address)?.size ?? 0;
      const fields = { bundles: [String(count)], operators: uniqueSorted(operators.map(([, operator]) => operator)) };
      yield count > most
        ? nonCompliant(subject, `It holds ${count} bundles. At most ${most} are allowed.`, fields)
        : compliant(subject, `It holds ${plural(count, 'bundle')}.`, fields);
    }
  },
});
