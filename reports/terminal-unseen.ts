// What was not judged, in a terminal: the unseen by its remedy, and what nothing deploys.
import type { Colors } from 'picocolors/types.js';
import type { Report, UnseenEntry } from '../lib/report/report.ts';
import { REMEDIES } from '../lib/snapshot/unseen.ts';
import { groupBy, sumOf, unique } from '../lib/support/collections.ts';
import { listed, printable } from '../lib/support/text.ts';
import { acceptanceText, unseenOf } from './caveats.ts';
import type { Detail } from './terminal-detail.ts';
import { andMore, withUnits } from './terminal-text.ts';
import { counted, locationOf, nounOfUnseen } from './wording.ts';

type Entries = [UnseenEntry, ...UnseenEntry[]];

const NOUNS = new Map([
  ['HelmRelease', 'chart'],
  ['HelmChart', 'chart'],
  ['Application', 'application'],
  ['Kustomization', 'application'],
  ['ApplicationSet', 'set'],
  ['ResourceSet', 'set'],
  ['RemoteResource', 'remote resource'],
]);

function nounOf(entry: UnseenEntry): string {
  const noun: string = nounOfUnseen(entry);
  return noun === 'project' ? `${entry.kind} project` : (NOUNS.get(entry.kind) ?? noun);
}

const groupsOf = (entries: UnseenEntry[], keyOf: (entry: UnseenEntry) => unknown[]): Entries[] =>
  [...groupBy(entries, (entry) => keyOf(entry).join('\0')).values()] as Entries[];

const titleOf = (copies: Entries, colors: Colors): string =>
  `${colors.bold(printable(withUnits(copies)))}  ${colors.dim(printable(locationOf(copies[0]) ?? ''))}`.trim();

function remedyLines(entries: Entries, detail: Detail, colors: Colors): string[] {
  const [first] = entries;
  const badge = first.blocking ? colors.magenta('UNSEEN') : colors.blue('UNSEEN');
  const things = groupsOf(entries, (entry) => [
    entry.kind,
    entry.namespace,
    entry.name,
    locationOf(entry),
    entry.reason,
  ]);
  const acceptance = [acceptanceText(first) ?? []].flat().map((text) => `  ${printable(text)}`);
  if (things.length === 1 && detail.unseen > 0)
    return [`${badge} ${titleOf(entries, colors)}`, `  ${printable(first.reason)}`, ...acceptance];

  const amounts = listed([...groupBy(entries, nounOf)].map(([noun, { length }]) => counted(length, noun)));
  // A report of a later version may have a cause that this one does not know.
  const remedy = first.accepted ? 'accepted' : new Map(Object.entries(REMEDIES)).get(first.cause ?? '');
  const heading = `${badge} ${colors.bold(printable(amounts))}${remedy ? `: ${remedy}` : ''}`;
  if (detail.unseen === 0) return [heading];
  const byReason = groupBy(things.slice(0, detail.unseen), ([{ reason }]) => reason);
  return [
    heading,
    ...[...byReason].flatMap(([reason, same]) => [
      ...same.map((copies) => `  ${titleOf(copies, colors)}`),
      `    ${printable(reason)}`,
    ]),
    ...andMore(things.length, detail.unseen),
    ...acceptance,
  ];
}

export function unseenLines(report: Report, detail: Detail, colors: Colors): string[] {
  const all = groupBy(unseenOf(report), (entry) => nounOfUnseen(entry) === 'list');
  const lists = all.get(true) ?? [];
  // At the briefest, what is accepted needs no line for each reason.
  const stateOf = (entry: UnseenEntry): unknown =>
    detail.unseen > 0 ? acceptanceText(entry) : [entry.blocking, !entry.accepted];
  const groups = groupsOf(all.get(false) ?? [], (entry) => [entry.cause, stateOf(entry)]);
  // The checks that needed the lists have said why they were not read.
  const kinds = printable(listed(unique(lists.map(({ kind }) => kind))));
  return [
    ...groups.flatMap((entries) => remedyLines(entries, detail, colors)),
    ...(lists[0] ? [`${colors.magenta('UNSEEN')} ${counted(lists.length, 'list')} could not be read: ${kinds}.`] : []),
  ];
}

export function notDeployedLines({ snapshot: { source } }: Report, detail: Detail, colors: Colors): string[] {
  const all = (source.type === 'files' && source.notDeployed) || [];
  const paths = listed(
    all.map(({ path }) => path),
    'and',
    Math.max(3, detail.unseen),
  );
  const files = counted(
    sumOf(all, ({ files }) => files),
    'file',
  );
  return all[0]
    ? [`${colors.dim('NOT DEPLOYED')} ${printable(paths)} (${files}). inputs.include in the config brings them in.`]
    : [];
}
