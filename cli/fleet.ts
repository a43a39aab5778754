// From saved reports to the fleet's files.
import type { KeyObject } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { DamagedReport, loadReport } from '../lib/report/file.ts';
import { type Fleet, fleetOf, type Member, type Statuses, statusesOf } from '../lib/report/fleet.ts';
import type { Report, Verdict } from '../lib/report/report.ts';
import { sha256Of, signatureFault, type TestResult, writeSignature } from '../lib/report/signature.ts';
import { groupBy, sumOf } from '../lib/support/collections.ts';
import { renderFleetPage } from '../reports/fleet/html.ts';
import { renderFleetSummary } from '../reports/fleet/terminal.ts';
import { FLEET_FILES, RESULT_FILES, writeInto } from '../reports/index.ts';
import { scopeOf, selectionOf, verdictReason } from '../reports/wording.ts';
import { colors, width, withProgress } from './terminal.ts';

export interface FleetOptions {
  folder: string;
  /** Each report must be signed with this key. */
  publicKey?: KeyObject;
  signingKey?: KeyObject;
}

interface Loaded {
  file: string;
  context?: string;
  member: Omit<Member, 'name'>;
  statuses?: Statuses;
}

function summaryOf(report: Report): Partial<Member> & Pick<Member, 'verdict'> {
  const { verdict, checks, problems, selection, snapshot, tool } = report;
  const problem = problems.find(({ severity }) => severity === 'error');
  return {
    verdict,
    reason: verdict === 'incomplete' ? (problem?.message ?? verdictReason(report)) : undefined,
    source: snapshot.source.type,
    profile: selection.profile,
    selection: selectionOf(report),
    scope: scopeOf(report),
    version: tool.version,
    takenAt: snapshot.takenAt,
    findings: sumOf(checks, ({ counts }) => counts.nonCompliant),
    waived: sumOf(checks, ({ counts }) => counts.waived),
  };
}

/** A report that is damaged or wrongly signed vouches for nothing, and the others still count. */
async function load(file: string, { folder, publicKey }: FleetOptions): Promise<Loaded> {
  const report = await loadReport(file).then(
    (loaded) => loaded.report,
    (error: unknown) => {
      if (error instanceof DamagedReport) return error;
      throw error;
    },
  );
  const fromFolder = (path: string): string => relative(folder, path).replaceAll(sep, '/');
  const page = join(dirname(file), 'report.html');
  const files = {
    report: fromFolder(file),
    page: basename(file) === 'report.json' && existsSync(page) ? fromFolder(page) : undefined,
    fleetPage: relative(dirname(file), join(folder, 'fleet.html')).replaceAll(sep, '/'),
    digest: `sha256:${await sha256Of(file)}`,
  };
  if (report instanceof DamagedReport)
    return { file, member: { verdict: 'incomplete', reason: report.message, ...files } };
  const reason = publicKey && (await signatureFault(publicKey, file, RESULT_FILES));
  if (reason) return { file, member: { verdict: 'incomplete', reason, ...files } };

  const { source } = report.snapshot;
  const context = source.type === 'cluster' && source.context !== 'in-cluster' ? source.context : undefined;
  return { file, context, member: { ...summaryOf(report), ...files }, statuses: statusesOf(report) };
}

/** Each member gets the first of these that no other has: its context, its folder or file, and its path. */
function named(loaded: Loaded[]): { member: Member; statuses?: Statuses }[] {
  const shortNameOf = ({ file }: Loaded): string =>
    basename(file) === 'report.json' ? basename(dirname(resolve(file))) : basename(file, '.json');
  const byContext = groupBy(loaded, ({ context }) => context);
  const preferredOf = (one: Loaded): string =>
    one.context !== undefined && byContext.get(one.context)?.length === 1 ? one.context : shortNameOf(one);
  const byPreferred = groupBy(loaded, preferredOf);
  return loaded.map((one) => {
    const name = byPreferred.get(preferredOf(one))?.length === 1 ? preferredOf(one) : one.file;
    return { member: { name, ...one.member }, statuses: one.statuses };
  });
}

/** The members are its tests. fleet.json has their digests, so its signature covers them. */
function testResultOf({ verdict, members }: Fleet): TestResult {
  const namesOf = (some: Member[]): string[] => some.map(({ name }) => name);
  return {
    result: verdict === 'certified' ? 'PASSED' : 'FAILED',
    configuration: members.map(({ report, digest }) => ({
      name: report,
      digest: { sha256: digest.replace('sha256:', '') },
    })),
    passedTests: namesOf(members.filter((member) => member.verdict === 'certified')),
    warnedTests: [],
    failedTests: namesOf(members.filter((member) => member.verdict !== 'certified')),
    waivedFindings: sumOf(members, ({ waived = 0 }) => waived),
  };
}

/** Writes the fleet's files, prints its summary, and returns its verdict. */
export async function reportOnFleet(reportFiles: string[], options: FleetOptions): Promise<Verdict> {
  const { folder, signingKey } = options;
  const loaded: Loaded[] = [];
  await withProgress(async (onProgress) => {
    for (const file of reportFiles) {
      onProgress?.(`Reading report ${loaded.length + 1} of ${reportFiles.length}`);
      loaded.push(await load(file, options));
    }
  });
  const fleet = fleetOf(named(loaded), new Date());
  const contents = [
    { file: 'fleet.json', chunks: [`${JSON.stringify(fleet, null, 2)}\n`] },
    { file: 'fleet.html', chunks: renderFleetPage(fleet) },
  ];
  const files = await writeInto(folder, contents, FLEET_FILES);
  if (signingKey)
    files.push(
      await writeSignature(signingKey, [join(folder, 'fleet.json'), join(folder, 'fleet.html')], testResultOf(fleet)),
    );
  process.stdout.write(renderFleetSummary(fleet, files, colors, width));
  return fleet.verdict;
}
