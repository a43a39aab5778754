// How many findings `kube-certify fix` can repair, and with which flags.
import type { Report, ReportObject } from '../lib/report/report.ts';
import { groupBy } from '../lib/support/collections.ts';
import { listed } from '../lib/support/text.ts';
import { counted, withSeparators } from './wording.ts';

/** The flags that `fix` needs for a finding's edit. They are empty if it needs none, and absent if there is no edit. */
export function fixFlagsOf({ fix, location }: Pick<ReportObject, 'fix' | 'location'>): string | undefined {
  // An object from a cluster has no file to edit.
  if (!fix?.edits.length || !location) return undefined;
  const pins = fix.edits.some(({ op }) => op === 'pin');
  return [pins && '--registries', fix.unsafe && '--unsafe'].filter(Boolean).join(' ');
}

/** Both start at the working folder, and so "." and "../.." also hold paths that do not start with them. */
const isBelow = (file: string, input: string): boolean =>
  /^[./]+$/.test(input) ? !file.startsWith(`${input}/../`.replace(/^\.\//, '')) : `${file}/`.startsWith(`${input}/`);

/** `fix` writes only below what --from names. An overlay can pin an image of a base elsewhere. */
const isWithinReach = ({ location, fix }: ReportObject, inputs: string[]): boolean =>
  inputs.some((input) => isBelow(location?.file ?? '', input)) ||
  Boolean(fix?.edits.every(({ op, path }) => op === 'pin' && path.endsWith('].image')));

/** Backticks mark code, and it holds none of the users' text. */
export function repairSentence({ checks, snapshot: { source } }: Report): string | undefined {
  const inputs = source.type === 'files' ? source.inputs : undefined;
  const findings = checks.flatMap(({ objects }) => objects.filter(({ status }) => status === 'non-compliant'));
  const needs = findings
    .filter((finding) => !inputs || isWithinReach(finding, inputs))
    .flatMap((finding) => fixFlagsOf(finding) ?? [])
    .sort();
  if (needs.length === 0) return undefined;
  const share = `${withSeparators(needs.length)} of ${counted(findings.length, 'finding')}`;
  const byFlags = [...groupBy(needs, String)];
  if (byFlags.length === 1) return `\`${`kube-certify fix ${needs[0]}`.trim()}\` can repair ${share}.`;
  const parts = byFlags.map(
    ([flags, { length }]) => `${withSeparators(length)} ${flags ? `with \`${flags}\`` : 'without a flag'}`,
  );
  return `\`kube-certify fix\` can repair ${share}: ${listed(parts)}.`;
}
