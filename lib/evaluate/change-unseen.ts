// Of what a run could not see, the part that the change has a share in. What was unseen before and is untouched, is not.
import { groupOf, type KubeObject } from '../kubernetes/api/objects.ts';
import { FLUX_RESOURCE_SET, INPUT_PROVIDER } from '../kubernetes/pods/installers.ts';
import type { Report, UnseenEntry } from '../report/report.ts';
import type { Since } from '../snapshot/earlier.ts';
import type { Entry, Snapshot } from '../snapshot/snapshot.ts';
import { groupBy, hasFields } from '../support/collections.ts';
import { valueAt } from '../support/field-path.ts';
import { escapeRegExp } from '../support/text.ts';
import type { EntryChange } from './change-objects.ts';

type ListedProblem = Report['problems'][number];

export interface ChangeEvidence {
  since: Since;
  snapshot: Snapshot;
  differences: EntryChange[];
}

/** What another tool may read besides its own sources. Not so the settings in a folder such as .github. */
const VALUE_FILE = /^(?!(.*\/)?\.\w[^/]*\/).*\.(ya?ml|json|gotmpl|tpl|env|properties)$/;

const identityOf = (unit: string | undefined, kind: string, namespace: string | undefined, name: string): string =>
  JSON.stringify([unit, kind, namespace, name]);

const identityOfEntry = ({ unit, object: { kind, metadata } }: Entry): string =>
  identityOf(unit, kind, metadata.namespace, metadata.name);

const referencesIn = (value: unknown): unknown[] =>
  hasFields(value)
    ? [...(typeof value.name === 'string' ? [value] : []), ...Object.values(value).flatMap(referencesIn)]
    : [];

/** Whether an installer's reference may mean the object: a source, a ConfigMap, or a Secret and what makes one. */
function mayMean(reference: unknown, installer: KubeObject, { apiVersion, kind, metadata }: KubeObject): boolean {
  const wanted = valueAt(reference, 'kind') ?? (installer.kind === FLUX_RESOURCE_SET.kind && INPUT_PROVIDER);
  const namespace = valueAt(reference, 'namespace') ?? installer.metadata.namespace;
  const isTaken =
    kind === 'ConfigMap' ||
    kind === INPUT_PROVIDER ||
    kind.endsWith('Secret') ||
    groupOf(apiVersion).startsWith('source.');
  return isTaken && typeof wanted === 'string' && kind.endsWith(wanted) && namespace === metadata.namespace;
}

/** The paths of the folders, values files and generators' files that a spec names. A path in values is a container's. */
function pathsIn(value: unknown, isPath = false): string[] {
  if (typeof value === 'string') return isPath ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, isPath));
  return Object.entries(hasFields(value) ? value : {}).flatMap(([key, child]) =>
    /^(values(Object)?|patches|postRenderers)$/.test(key) ? [] : pathsIn(child, /^(path|values?Files)$/.test(key)),
  );
}

/** Matches all that a path may mean, from the repository's root. Nothing for one that could mean every file. */
function patternOf(path: string): RegExp | undefined {
  const parts = path
    .replace(/\{\{.*?\}\}|<<.*?>>|\$\{?ARGOCD_\w+\}?/g, '*')
    .replace(/^(\$[\w-]+|\.)?\/|\/$/g, '')
    .replace(/^.*\.\.\//, '*')
    .split(/\*+\/?/);
  return /\w/.test(parts.join('')) ? new RegExp(`^${parts.map(escapeRegExp).join('.*')}(/|$)`) : undefined;
}

/** An application that got no further than its first source, or a set, has not said which files it would read. */
function mayReadOneOf(files: string[], { object, installs }: Entry): boolean {
  if (installs?.units.length && !valueAt(object.spec, 'sources')) return false;
  const patterns = pathsIn(object.spec).flatMap((path) => patternOf(path) ?? []);
  return patterns.some((pattern) => files.some((file) => pattern.test(file)));
}

/** By `identityOf`, the objects that changed, and the installers that take something that did. */
function changedIdentities({ since, snapshot, differences }: ChangeEvidence): Set<string> {
  const byName = groupBy(
    differences.map(({ entry }) => entry.object),
    // An ExternalSecret may name its Secret otherwise.
    (object) => valueAt(object, 'spec', 'target', 'name') ?? object.metadata.name,
  );
  const takesChangedObject = ({ object }: Entry): boolean =>
    referencesIn(object.spec).some((reference) =>
      byName.get(valueAt(reference, 'name') as string)?.some((changed) => mayMean(reference, object, changed)),
    );
  const deploysChangedFile = ({ object, origin }: Entry): boolean =>
    since.touchedInstallers.some(
      ({ kind, name, file }) => kind === object.kind && name === object.metadata.name && file === origin?.file,
    );
  const valueFiles = since.changedFromRoot.filter((file) => VALUE_FILE.test(file));
  const editsCluster = differences.some(
    ({ entry }) => entry.object.metadata.labels?.['argocd.argoproj.io/secret-type'] === 'cluster',
  );
  const takers = snapshot.entries.filter(
    (entry) =>
      entry.installs?.unseen &&
      (takesChangedObject(entry) ||
        deploysChangedFile(entry) ||
        mayReadOneOf(valueFiles, entry) ||
        (editsCluster && entry.installs.cause === 'needs-clusters')),
  );
  return new Set([...differences.map(({ entry }) => entry), ...takers].map(identityOfEntry));
}

/** The positions in `coverage.unseen` and in `problems` of what keeps the change from being certified. */
export function unseenOfChange(
  earlier: Report,
  later: Report,
  evidence: ChangeEvidence,
): { unseen: number[]; problems: number[] } {
  const { since, snapshot } = evidence;
  const files = new Set(since.changedFiles);
  const changed = changedIdentities(evidence);
  const objects = new Set(snapshot.entries.map(identityOfEntry));
  const rendered = new Set(snapshot.entries.map(({ unit }) => unit));
  const digests = new Set(earlier.coverage?.unseen.map(({ digest }) => digest));
  const valueFiles = since.changedFiles.filter((file) => VALUE_FILE.test(file));
  const isEdited = ({ unit, location }: ListedProblem | UnseenEntry): boolean =>
    files.has(location?.file ?? '') || (unit !== undefined && !rendered.has(unit) && since.touchedUnits.includes(unit));
  const isChanged = (entry: UnseenEntry): boolean => {
    const { unit, kind, namespace, name } = entry;
    const identity = identityOf(unit, kind, namespace, name);
    if (objects.has(identity)) return changed.has(identity);
    // It is a file, a unit, or a project of another tool that goes by its folder. Skaffold only names images.
    const isProject = entry.cause === 'other-tool' && kind !== 'Skaffold';
    const mayTake = (file: string): boolean => isProject && (name === '.' || file.startsWith(`${name}/`));
    return isEdited(entry) || !digests.has(entry.digest) || valueFiles.some(mayTake);
  };
  function newAmong<Item>(
    itemsOf: (report: Report) => Item[],
    blocks: (item: Item) => boolean,
    keyOf: (item: Item) => unknown[],
    isTouched: (item: Item) => boolean,
  ): number[] {
    const textOf = (item: Item): string => JSON.stringify(keyOf(item));
    const known = new Set(itemsOf(earlier).filter(blocks).map(textOf));
    return itemsOf(later).flatMap((item, index) =>
      blocks(item) && (!known.has(textOf(item)) || isTouched(item)) ? index : [],
    );
  }
  return {
    unseen: newAmong(
      ({ coverage }) => coverage?.unseen ?? [],
      ({ blocking }) => blocking,
      ({ unit, kind, namespace, name, cause, reason }) => [unit, kind, namespace, name, cause, reason],
      isChanged,
    ),
    problems: newAmong(
      ({ problems }) => problems,
      ({ severity }) => severity === 'error',
      ({ unit, location, message }) => [unit, location?.file, message],
      isEdited,
    ),
  };
}
