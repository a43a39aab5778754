// How many findings `kube-certify fix` can repair, and with which flags.
import type { Report, ReportObject, UnitReport } from '../lib/report/report.ts';
import { groupBy } from '../lib/support/collections.ts';
import { listed } from '../lib/support/text.ts';
import { counted, withSeparators } from './wording.ts';

const PLAIN_UNITS = ['bundle', 'catalog', 'files'];

/** The names of the units whose objects are not the text of their files. */
export const renderedUnits = (units: UnitReport[]): Set<string | undefined> =>
  new Set(units.filter(({ kind }) => !PLAIN_UNITS.includes(kind)).map(({ name }) => name));

/** The flags that `fix` needs for a finding's edit. They are empty if it needs none, and absent if there is no edit. */
export function fixFlagsOf({ fix, location }: Pick<ReportObject, 'fix' | 'location'>): string | undefined {
  // An object from a cluster has no file to edit.
  if (!fix?.edits.length || !location) return undefined;
  if (!fix.edits.some(({ op }) => op === 'pin')) return fix.unsafe ? '--unsafe' : '';
  return fix.unsafe ? '--registries --unsafe' : '--registries';
}

/** Both start at the working folder, and so "." and "../.." also hold paths that do not start with them. */
const isBelow = (file: string, input: string): boolean =>
  /^[./]+$/.test(input) ? !file.startsWith(`${input}/../`.replace(/^\.\//, '')) : `${file}/`.startsWith(`${input}/`);

/** `fix` writes only below what --from names. An overlay can pin an image of a base elsewhere. */
const isWithinReach = ({ location, fix }: ReportObject, inputs: string[]): boolean =>
  inputs.some((input) => isBelow(location?.file ?? '', input)) ||
  Boolean(fix?.edits.every(({ op, path }) => op === 'pin' && path.endsWith('].image')));

function sentenceOn(needs: string[], findings: number): string {
  const share = `${withSeparators(needs.length)} of ${counted(findings, 'finding')}`;
  const byFlags = [...groupBy(needs.toSorted(), String)];
  if (byFlags.length === 1) return `\`${`kube-certify fix ${needs[0]}`.trim()}\` can repair ${share}.`;
  const parts = byFlags.map(
    ([flags, { length }]) => `${withSeparators(length)} ${flags ? `with \`${flags}\`` : 'without a flag'}`,
  );
  return `\`kube-certify fix\` can repair ${share}: ${listed(parts)}.`;
}

/** Backticks mark code, and it holds none of the users' text. */
export function repairSentence({ checks, snapshot: { source }, units = [] }: Report): string | undefined {
  const inputs = source.type === 'files' ? source.inputs : undefined;
  const findings = checks.flatMap(({ objects }) => objects.filter(({ status }) => status === 'non-compliant'));
  const repairable = findings.filter(
    (finding) => fixFlagsOf(finding) !== undefined && (!inputs || isWithinReach(finding, inputs)),
  );
  if (repairable.length === 0) return undefined;
  // Only rendering with the edit shows what it does to the other readers of its file.
  const rendered = renderedUnits(units);
  const caveat = repairable.some(({ unit }) => rendered.has(unit))
    ? ' It holds back an edit that would harm an overlay.'
    : '';
  return (
    sentenceOn(
      repairable.flatMap((finding) => fixFlagsOf(finding) ?? []),
      findings.length,
    ) + caveat
  );
}
