import { printable } from '../../lib/support/text.ts';
import { RESULT_FILES } from '../../reports/index.ts';
import { scopeOf, selectionOf, sourceOf, VERDICT_TITLES } from '../../reports/wording.ts';
import { defineCommand } from '../command.ts';
import { repeatable, reportPositional, single } from '../flags.ts';
import { publicKeyOf } from '../signing.ts';
import { colors } from '../terminal.ts';

const SHOWN_DIFFERENCES = 30;

function print(lines: (string | false | undefined)[]): void {
  for (const line of lines) if (line) console.log(`  ${printable(line)}`);
}

export const verifyCommand = defineCommand({
  usage: 'verify <report>',
  describe: 'Repeat a run offline, and name any edit to its report or snapshot',
  positionals: { report: reportPositional },
  flags: {
    from: { ...single, alias: 'f', demandOption: true, describe: 'The snapshot that the report was made from' },
    key: { ...single, describe: 'Public key in PEM that must have signed the report, in report.sigstore.json' },
    plugin: { ...repeatable, describe: 'A plugin that the run used, and that you trust to run here; repeatable' },
  },
  examples: [
    ['$0 run -A --save-snapshot snapshot.jsonl.gz -o audit', 'Make both from one read'],
    ['$0 verify audit/report.json --from snapshot.jsonl.gz', 'Repeat it anywhere'],
    ['$0 verify audit/report.json --from snapshot.jsonl.gz --key key.pub', 'Also require its signature'],
  ],
  epilogue:
    'Exit codes: 0 if the report follows from the snapshot, whatever its verdict; 1 if not; 2 if another version wrote it.',
  async handler(flags) {
    const key = await publicKeyOf(flags.key);
    const { verify } = await import('../verification.ts');
    const { report, differences } = await verify(flags.report, flags.from, flags.plugin ?? [], SHOWN_DIFFERENCES);
    const unsigned =
      key && (await (await import('../../lib/report/signature.ts')).signatureFault(key, flags.report, RESULT_FILES));

    if (!report || differences.length > 0 || unsigned) {
      const cause = differences.length > 0 ? 'the report and the snapshot do not agree' : 'the signature does not hold';
      console.log(`${colors.red(colors.bold('NOT VERIFIED'))}: ${cause}.`);
      print([unsigned, ...differences, differences.length === SHOWN_DIFFERENCES && '… and there may be more.']);
      process.exitCode = 1;
      return;
    }
    console.log(`${colors.green(colors.bold('VERIFIED'))}: the report follows from the snapshot.`);
    print([
      `Verdict: ${VERDICT_TITLES[report.verdict]}`,
      `Subject: ${sourceOf(report)}; ${scopeOf(report)}; ${selectionOf(report)}`,
      `Config: ${report.config.waivers.length} under waivers, ${report.config.checks.skip.length} under checks.skip, ${report.config.checks.advisory.length} under checks.advisory`,
      `Snapshot: ${report.snapshot.digest}, taken ${report.snapshot.takenAt}`,
      `Settings: ${report.settingsDigest}`,
      key ? `Signature: made with the key in ${flags.key}` : 'Signature: not checked. Name the public key with --key.',
    ]);
  },
});
