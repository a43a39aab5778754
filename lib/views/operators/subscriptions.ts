// Which Subscription belongs to which CSV.
import { isObserved } from '../../kubernetes/api/objects.ts';
import { type Csv, csvStem, type Subscription } from '../../kubernetes/olm/olm.ts';
import type { Lookup } from '../resources.ts';

/** The Subscription that installed a CSV, or that is upgrading to it. */
export const subscriptionOf = (
  { metadata, spec }: Csv,
  subscriptions: Lookup<Subscription>,
): Subscription | undefined =>
  subscriptions
    .inNamespace(metadata.namespace)
    .find(({ status: { installedCSV, currentCSV = metadata.name } = {} }) => {
      const isUpgrading = installedCSV && installedCSV === spec.replaces && currentCSV === metadata.name;
      return installedCSV === metadata.name || isUpgrading;
    });

/**
 * A manifest has no status that names its CSV, so names must tell. A package need not be called like its CSV, so an
 * only Subscription counts for an only CSV too. `neighbours` are the CSVs of the Subscription's namespace.
 */
export function csvsOf(subscription: Subscription, neighbours: Csv[], subscriptions: Lookup<Subscription>): Csv[] {
  const { metadata, spec } = subscription;
  if (isObserved(subscription)) return neighbours.filter((csv) => subscriptionOf(csv, subscriptions) === subscription);
  if (neighbours.length === 1 && subscriptions.inNamespace(metadata.namespace).length === 1) return neighbours;
  const stems = [spec.name, csvStem({ metadata: { name: spec.startingCSV ?? '' } })];
  return neighbours.filter((csv) => stems.includes(csvStem(csv)));
}
