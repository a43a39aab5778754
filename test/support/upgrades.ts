// Runs checks on a change from one state to another.
import { withEarlier } from '../../lib/snapshot/earlier.ts';
import { watchingHiddenValues } from '../../lib/snapshot/hidden-values.ts';
import { snapshotOfExample, snapshotOfFiles } from './bundles.ts';
import { certifyFrozen, documents, outcomeOf } from './checks.ts';

const snapshotOf = (state) => (Array.isArray(state) ? snapshotOfExample(documents(state), []) : snapshotOfFiles(state));

/** Each state is a list of objects, or a map of files. */
export const snapshotOfChange = (before, after) =>
  watchingHiddenValues(() => withEarlier(snapshotOf(after), snapshotOf(before), { against: 'earlier' }));

export const runUpgrade = (check, before, after, config = {}) =>
  outcomeOf(certifyFrozen([check], snapshotOfChange(before, after), config).checks[0]);
