import { dirname, resolve } from 'node:path';
import { certifySnapshot } from '../../lib/evaluate/certify.ts';
import { prepare } from '../../lib/run/prepare.ts';
import { readSource } from '../../lib/run/take-snapshot.ts';
import { compareReports, verdictOnNew } from '../../lib/report/compare.ts';
import { signalsHandled } from '../../lib/support/interrupt.ts';
import { formatsNamed } from '../../reports/index.ts';
import { renderSummary } from '../../reports/terminal.ts';
import { checks } from '../../suites/index.ts';
import { renderComparison } from '../comparison-text.ts';
import { EXIT_CODES } from '../exit-codes.ts';
import { defineCommand } from '../command.ts';
import {
  changeFlags,
  commaSeparated,
  detailsFlag,
  formatFlag,
  selectionFlags,
  selectionOf,
  single,
  sourceFlags,
  sourceOf,
} from '../flags.ts';
import { loadReport, requireWritable } from '../paths.ts';
import { writeResults } from '../results.ts';
import { signingKeyOf, signKeyFlag } from '../signing.ts';
import { colors, width, withProgress } from '../terminal.ts';

const FOR_ONE_SOURCE = ['from', 'context', 'baseline', 'values', 'set'];

export const runCommand = defineCommand({
  usage: 'run',
  describe: 'Certify a cluster or files, print a summary and write reports',
  flags: {
    ...sourceFlags,
    ...changeFlags,
    ...selectionFlags,
    'output-dir': { ...single, alias: 'o', default: 'kube-certify-results', describe: 'Folder for the reports' },
    format: {
      ...formatFlag,
      default: ['json', 'html'],
      describe: `${formatFlag.describe}; json is always written`,
    },
    details: detailsFlag,
    'all-objects': { type: 'boolean', describe: 'List every compliant object, not the first 100 per check' },
    baseline: { ...single, describe: 'An earlier report.json; exit 1 only for findings that it lacks' },
    'save-snapshot': { ...single, describe: 'Also save what was read, for "verify"; gzipped if it ends in .gz' },
    'sign-key': signKeyFlag,
    contexts: {
      ...commaSeparated,
      conflicts: FOR_ONE_SOURCE,
      describe: "Contexts to certify, each into its own folder, with the fleet's report above them",
    },
    'all-contexts': {
      type: 'boolean',
      conflicts: [...FOR_ONE_SOURCE, 'contexts'],
      describe: 'The same for every context of the kubeconfig',
    },
  },
  examples: [
    ['$0 run --from . --since origin/main', 'What a pull request changes, and what is newly wrong'],
    ['$0 run -n shop', 'One namespace of the current cluster'],
    ['$0 run --from deploy/ --profile strict', 'Manifests, with every check of ours mandatory'],
    ['$0 run -A --checks images,labels', 'Some checks, on the whole cluster'],
    ['$0 run -f deploy/ --against cluster', 'Whether the manifests will apply'],
    ['$0 run -f deploy/ --baseline known.json', 'Fail only on what is new'],
    ['$0 run -A --profile cis --contexts prod,staging', 'CIS controls across two clusters'],
  ],
  epilogue: 'Exit codes: 0 certified, 1 not certified, 2 wrong usage or no cluster, 3 incomplete.',
  async handler(flags) {
    const formats = formatsNamed(['json', ...flags.format]);
    const source = sourceOf(flags);
    const signingKey = await signingKeyOf(flags.signKey);
    const contexts = flags.allContexts ? 'all' : flags.contexts;
    const selection = { ...selectionOf(flags), allObjects: flags.allObjects };
    // Each cluster has policies of its own, which the rest of the selection may name, so it is prepared by itself.
    const isPerContext = contexts && flags.clusterPolicies;
    const certification = await prepare(checks, isPerContext ? {} : selection);
    const baseline = flags.baseline === undefined ? undefined : (await loadReport(flags.baseline)).report;
    requireWritable(flags.outputDir);
    const outputs = { folder: flags.outputDir, formats, snapshotFile: flags.saveSnapshot, signingKey };

    if (contexts) {
      const { runOnContexts } = await import('../contexts.ts');
      const prepareFor = isPerContext ? (context: string) => prepare(checks, { ...selection, context }) : undefined;
      process.exitCode = EXIT_CODES[await runOnContexts(contexts, certification, source, outputs, prepareFor)];
      return;
    }

    if (flags.saveSnapshot) requireWritable(dirname(flags.saveSnapshot));
    const snapshot = await withProgress((onProgress) => readSource(certification, { ...source, onProgress }));
    await signalsHandled();
    const report = certifySnapshot(snapshot, certification);
    const files = await writeResults(report, snapshot, outputs);
    const { change } = report;
    if (change) {
      const { renderChange } = await import('../../reports/change/terminal.ts');
      process.stdout.write(
        renderChange(report, change, files, colors, width, flags.details) + (change.since ? '' : '\n'),
      );
    }
    if (!change?.since) process.stdout.write(renderSummary(report, files, colors, width, flags.details));

    const comparison = baseline && compareReports(baseline, report);
    const verdict = comparison ? verdictOnNew(report, comparison) : (change ?? report).verdict;
    if (comparison) process.stdout.write(`\n${renderComparison(comparison, verdict, ['new'])}`);
    if (files.some((file) => resolve(file) === resolve(flags.baseline ?? '')))
      console.error('This report has replaced the baseline, so the next run takes all its findings as known.');
    process.exitCode = EXIT_CODES[verdict];
  },
});
