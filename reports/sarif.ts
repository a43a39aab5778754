// report.sarif: SARIF 2.1.0, within what GitHub code scanning accepts.
import type { CheckReport, Report, ReportObject } from '../lib/report/report.ts';
import { unique } from '../lib/support/collections.ts';
import { listed, printable, shortened } from '../lib/support/text.ts';
import { NARROWED, NOT_COVERED, problemsWith, problemText, waiverText } from './caveats.ts';
import { onlyNew } from './change/only-new.ts';
import { TextFixes } from './sarif-fixes.ts';
import { fingerprintOf, levelOf, type Notice, NOTICE_ID, noticesOf } from './notices.ts';
import { pathInRepository } from './repository-path.ts';
import { scopeOf, selectionOf, sourceOf, subjectOf } from './wording.ts';

// GitHub's limits. It rejects a file with more results or tags.
const MOST_RESULTS = 25_000;
// Of the results that it accepts, it keeps only this many, the most severe first.
const KEPT_RESULTS = 5000;
const MOST_TAGS = 20;
const LONGEST_TEXT = 1024;
const MOST_NOTIFICATIONS = 500;

const NOTICE_RULE = {
  id: NOTICE_ID,
  shortDescription: { text: 'Something could not be evaluated' },
  fullDescription: { text: 'A check or an input could not be evaluated, so it may hide findings.' },
  help: { text: 'Fix the input or grant the permission that the message names, and run again.' },
  defaultConfiguration: { level: 'error' },
};

/** In SARIF's plain text, braces mark placeholders and [text](target) is a link. */
const message = (text: string): { text: string } => ({
  text: shortened(printable(text).replaceAll('](', '] ('), LONGEST_TEXT)
    .replace(/\p{Cs}/gu, '\uFFFD')
    .replace(/[{}]/g, '$&$&'),
});

const ruleOf = (check: CheckReport): object => ({
  id: check.id,
  shortDescription: message(check.description),
  fullDescription: message([check.description, check.rationale, check.certsuite?.partial].filter(Boolean).join(' ')),
  help: message(check.remediation),
  defaultConfiguration: { level: levelOf(check) },
  properties: { tags: unique([check.suite, ...check.tags]).slice(0, MOST_TAGS), status: check.status },
});

/** Always relative and encoded: anything else makes GitHub reject the whole file. */
const artifactAt = (segments: (string | undefined)[]): object => ({
  uri:
    segments
      .flatMap((segment) => (segment ? encodeURIComponent(segment.replace(/\p{Cs}/gu, '\uFFFD')) : []))
      .join('/') || 'input',
});

// GitHub's upload computes its own key, primaryLocationLineHash, and warns of each result that brings another value.
const fingerprints = (value: string): object => ({ 'kubeCertify/v1': value });

const suppressions = (justification?: string): object[] =>
  justification === undefined ? [] : [{ kind: 'external', status: 'accepted', justification }];

class SarifResults {
  private readonly fixes: TextFixes;

  constructor(private readonly report: Report) {
    this.fixes = new TextFixes(report);
  }

  /** The most important first, so that a cap takes the least. */
  *inOrder(notices: Notice[]): Generator<object> {
    const noticesAt = (level: Notice['level']): object[] =>
      notices.filter((notice) => notice.level === level).map((notice) => this.notice(notice));
    yield* this.findings('non-compliant', true);
    yield* noticesAt('error');
    yield* noticesAt('warning');
    yield* this.findings('non-compliant', false);
    yield* this.findings('waived', true);
    yield* this.findings('waived', false);
    yield* noticesAt('note');
  }

  private *findings(status: ReportObject['status'], mandatory: boolean): Generator<object> {
    for (const [index, check] of this.report.checks.entries()) {
      if (check.mandatory !== mandatory) continue;
      for (const object of check.objects) if (object.status === status) yield this.finding(check, index, object);
    }
  }

  private artifactOf(file: string): object {
    return artifactAt(pathInRepository(this.report, file).split(/[/\\]/));
  }

  /** GitHub wants a file and a line even of what has none. */
  private physicalLocation(location: ReportObject['location'], standIn: (string | undefined)[]): object {
    return {
      artifactLocation: location ? this.artifactOf(location.file) : artifactAt(standIn),
      region: { startLine: location?.line ?? 1 },
    };
  }

  private finding(check: CheckReport, ruleIndex: number, object: ReportObject): object {
    const { kind, namespace, name, container, unit, path, location, waiver } = object;
    const text = `${subjectOf(object)}: ${object.reason}${path ? ` Field: ${path}` : ''}`;
    const fullyQualifiedName = [kind, namespace, name, container].filter(Boolean).join('/');
    const fixes = this.fixes.of(object).map(({ description, replacements }) => ({
      description: message(description),
      artifactChanges: [{ artifactLocation: this.artifactOf(location?.file ?? ''), replacements }],
    }));
    return {
      ruleId: check.id,
      ruleIndex,
      // GitHub ignores suppressions, so the level and the text must show a waiver too.
      level: waiver ? 'note' : levelOf(check),
      message: message(waiver ? `(${waiverText(object)}) ${text}` : text),
      locations: [
        {
          physicalLocation: this.physicalLocation(location, ['cluster', namespace, kind, name]),
          logicalLocations: [{ name, fullyQualifiedName, kind: 'resource' }],
        },
      ],
      partialFingerprints: fingerprints(object.fingerprint),
      suppressions: suppressions(waiver?.reason),
      fixes: fixes.length > 0 ? fixes : undefined,
      properties: unit === undefined ? undefined : { unit },
    };
  }

  private notice(notice: Notice): object {
    const { level, text, location, unit, accepted } = notice;
    return {
      ruleId: NOTICE_RULE.id,
      ruleIndex: this.report.checks.length,
      level,
      message: message(text),
      locations: [
        {
          physicalLocation: this.physicalLocation(location, ['kube-certify']),
          logicalLocations: [{ name: 'run', fullyQualifiedName: 'kube-certify/run' }],
        },
      ],
      partialFingerprints: fingerprints(fingerprintOf(notice)),
      suppressions: suppressions(accepted),
      properties: unit === undefined ? undefined : { unit },
    };
  }
}

function notificationsOf(report: Report, notices: Notice[], total: number): object[] {
  const uncovered = report.notCovered?.map(({ id }) => id) ?? [];
  const warnings = [
    total > MOST_RESULTS && `Only ${MOST_RESULTS} of ${total} results are listed. report.json has them all.`,
    total > KEPT_RESULTS &&
      `GitHub code scanning keeps only ${KEPT_RESULTS} of these ${total} results. Those of mandatory checks come first.`,
    report.selection.narrowed && `${NARROWED} It was ${selectionOf(report)}.`,
    uncovered.length > 0 && `Not covered: ${NOT_COVERED} They are ${listed(uncovered)}.`,
    ...problemsWith(report, 'warning').slice(0, MOST_NOTIFICATIONS).map(problemText),
  ].flatMap((text) => (text ? [{ level: 'warning', text }] : []));
  return [...notices.slice(0, MOST_NOTIFICATIONS), ...warnings].map(({ level, text }) => ({
    level,
    message: message(text),
  }));
}

export function* render(whole: Report): Generator<string> {
  const report = onlyNew(whole);
  const { tool, verdict, checks, snapshot, notCovered, units } = report;
  const { coverage } = whole;
  const notices = noticesOf(report);
  const total = checks.reduce((sum, { counts }) => sum + counts.nonCompliant + counts.waived, notices.length);
  const rules = [...checks.map(ruleOf), ...(notices.length > 0 ? [NOTICE_RULE] : [])];
  const run = {
    tool: { driver: { name: tool.name, semanticVersion: tool.version, rules } },
    // GitHub drops all results of a run that says it was unsuccessful. What was unseen is among them instead.
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: notificationsOf(report, notices, total) }],
    columnKind: 'utf16CodeUnits',
    properties: {
      verdict,
      source: sourceOf(report),
      scope: scopeOf(report),
      selection: selectionOf(report),
      snapshot: snapshot.digest,
      omittedResults: Math.max(0, total - MOST_RESULTS),
      notCovered,
      coverage: coverage && { ...coverage, unseen: coverage.unseen.length },
      units: units?.map(({ name, kind, verdict }) => ({ name, kind, verdict })),
    },
  };

  const start = '{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[';
  yield `${start}\n${JSON.stringify(run).slice(0, -1)},\n"results":[`;
  let written = 0;
  for (const result of new SarifResults(report).inOrder(notices)) {
    yield `${written > 0 ? ',' : ''}\n${JSON.stringify(result)}`;
    if (++written === MOST_RESULTS) break;
  }
  yield ']}]}\n';
}
