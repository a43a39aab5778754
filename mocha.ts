// kube-certify/mocha: a run as mocha suites, one test per check.
import picocolors from 'picocolors';
import { certifySnapshot } from './lib/evaluate/certify.ts';
import { prepare, type Selection } from './lib/run/prepare.ts';
import { readSource, type SourceOptions } from './lib/run/take-snapshot.ts';
import type { CheckReport, Report } from './lib/report/report.ts';
import { groupBy } from './lib/support/collections.ts';
import { printable } from './lib/support/text.ts';
import { findingLines } from './reports/terminal.ts';
import { oneLine, VERDICT_TITLES, verdictReason } from './reports/wording.ts';
import { checks } from './suites/index.ts';

export interface MochaOptions extends Selection, SourceOptions {
  /** The title of the outer suite. */
  title?: string;
  /** Gets the report before the tests run, for example to write it. */
  onReport?: (report: Report) => unknown;
}

interface TestContext {
  test: { title: string };
  skip(): never;
  timeout(milliseconds: number): void;
}

// Mocha's globals. Importing them would tie this package to one version of it.
declare function describe(title: string, define: () => void): void;
declare function before(hook: (this: TestContext) => Promise<void>): void;
declare function it(title: string, test: (this: TestContext) => void): void;

const SHOWN_OBJECTS = 50;

function failure(lines: string[]): Error {
  const error = new Error(lines.join('\n'));
  // The cause is in the cluster, so frames of this code would only distract.
  error.stack = error.message;
  return error;
}

function settle(test: TestContext, { status, mandatory, reason, objects, counts, remediation }: CheckReport): void {
  if (status === 'passed' && counts.waived === 0) return;
  if (!mandatory || status === 'passed' || status === 'skipped') {
    const why = { passed: `${counts.waived} waived`, failed: 'advisory, failed', error: 'advisory, not evaluated' };
    test.test.title += ` (${status === 'skipped' ? oneLine(reason ?? '') : why[status]})`;
    test.skip();
  }
  const faults = objects.filter((object) => object.status === 'non-compliant' || object.status === 'unknown');
  throw failure([
    ...(reason ? [oneLine(reason)] : []),
    ...faults.slice(0, SHOWN_OBJECTS).flatMap((object) => findingLines(object, picocolors.createColors(false))),
    ...(faults.length > SHOWN_OBJECTS ? [`and ${faults.length - SHOWN_OBJECTS} more`] : []),
    ...(status === 'failed' ? [`Remedy: ${oneLine(remediation)}`] : []),
  ]);
}

/** Await it at the top of a test file. The source is read when the suite starts, so after earlier suites and root hooks. */
export async function describeCertification(options: MochaOptions = {}): Promise<void> {
  const certification = await prepare(checks, options);
  const planned = certification.plan.checks.map(({ check }, index) => ({ check, index }));
  describe(options.title ?? 'kube-certify', () => {
    let report: Report;
    before(async function () {
      // Each request has a deadline of its own.
      this.timeout(0);
      report = certifySnapshot(await readSource(certification, options), certification);
      await options.onReport?.(report);
    });

    // No check fails for an unreadable file, or when nothing was examined.
    it('is certified', () => {
      const { verdict } = report.change ?? report;
      if (verdict === 'certified') return;
      const problems = report.problems.map(({ message }) => printable(message));
      throw failure([`${VERDICT_TITLES[verdict]}. ${verdictReason(report)}`, ...problems]);
    });

    for (const [suite, members] of groupBy(planned, ({ check }) => check.suite)) {
      describe(suite, () => {
        for (const { check, index } of members) {
          it(check.id, function () {
            settle(this, report.checks[index] as CheckReport);
          });
        }
      });
    }
  });
}
