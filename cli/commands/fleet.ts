import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { EXIT_CODES } from '../exit-codes.ts';
import { defineCommand } from '../command.ts';
import { single } from '../flags.ts';
import { requireWritable } from '../paths.ts';
import { publicKeyOf, signingKeyOf, signKeyFlag } from '../signing.ts';

const reportIn = (path: string): string =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ? join(path, 'report.json') : path;

export const fleetCommand = defineCommand({
  usage: 'fleet <reports..>',
  describe: 'Merge saved reports into one matrix of members against controls and checks',
  positionals: {
    reports: {
      type: 'string',
      array: true,
      demandOption: true,
      describe: 'Each a report.json, or the folder that holds one',
    },
  },
  flags: {
    'output-dir': {
      ...single,
      alias: 'o',
      default: 'kube-certify-results',
      describe: 'Folder for fleet.json and fleet.html',
    },
    key: { ...single, describe: 'Public key in PEM; a report that it has not signed is an incomplete member' },
    'sign-key': signKeyFlag,
  },
  examples: [['$0 fleet results/*/report.json -o results', 'One page for all clusters']],
  epilogue: 'Exit codes, by the worst member: 0 certified, 1 not certified, 3 incomplete. 2 is wrong usage.',
  async handler(flags) {
    const keys = { publicKey: await publicKeyOf(flags.key), signingKey: await signingKeyOf(flags.signKey) };
    requireWritable(flags.outputDir);
    // Overlapping patterns must not count a member twice.
    const files = new Map(flags.reports.map(reportIn).map((file) => [resolve(file), file]));
    const { reportOnFleet } = await import('../fleet.ts');
    process.exitCode = EXIT_CODES[await reportOnFleet([...files.values()], { folder: flags.outputDir, ...keys })];
  },
});
