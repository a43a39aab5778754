import { compareReports, type RunComparison, verdictOnNew } from '../../lib/report/compare.ts';
import { renderComparison } from '../comparison-text.ts';
import { EXIT_CODES } from '../exit-codes.ts';
import { defineCommand } from '../command.ts';
import { reportPositional, single } from '../flags.ts';
import { loadReport } from '../paths.ts';

function* jsonOf(comparison: RunComparison): Generator<string> {
  yield '{"apiVersion": "kube-certify/v1", "kind": "Diff"';
  for (const [group, findings] of Object.entries<object[]>({ ...comparison })) {
    yield `,\n"${group}": [`;
    for (const [index, finding] of findings.entries()) yield `${index > 0 ? ',' : ''}\n  ${JSON.stringify(finding)}`;
    yield ']';
  }
  yield '}\n';
}

export const diffCommand = defineCommand({
  usage: 'diff <old> <new>',
  describe: 'Show the new, fixed and unchanged findings between two reports',
  positionals: {
    old: { ...reportPositional, describe: 'The earlier report.json' },
    new: { ...reportPositional, describe: 'The later report.json' },
  },
  flags: { format: { ...single, choices: ['text', 'json'], default: 'text', describe: 'How to print it' } },
  examples: [['$0 diff main/report.json branch/report.json', 'What a branch adds and fixes']],
  epilogue: 'Exit codes: 1 if a mandatory check has a new finding, else 3 if the later run is incomplete, else 0.',
  async handler(flags) {
    const { report: earlier } = await loadReport(flags.old);
    const { report: later } = await loadReport(flags.new);
    const comparison = compareReports(earlier, later);
    const verdict = verdictOnNew(later, comparison);
    const pieces =
      flags.format === 'json'
        ? jsonOf(comparison)
        : [renderComparison(comparison, verdict, ['fixed', 'waived', 'unchecked', 'new'])];
    for (const piece of pieces) process.stdout.write(piece);
    process.exitCode = EXIT_CODES[verdict];
  },
});
