import { dirname } from 'node:path';
import { prepare } from '../../lib/run/prepare.ts';
import { readSource } from '../../lib/run/take-snapshot.ts';
import { saveSnapshot } from '../../lib/snapshot/file.ts';
import { plural, printable } from '../../lib/support/text.ts';
import { checks } from '../../suites/index.ts';
import { defineCommand } from '../command.ts';
import { selectionFlags, selectionOf, single, sourceFlags, sourceOf } from '../flags.ts';
import { requireWritable } from '../paths.ts';
import { withProgress } from '../terminal.ts';

export const snapshotCommand = defineCommand({
  usage: 'snapshot',
  describe: 'Save what "run" would read, to certify or verify it later',
  flags: {
    output: {
      ...single,
      alias: 'o',
      demandOption: true,
      describe: 'File to write; gzipped if its name ends in .gz',
    },
    ...sourceFlags,
    ...selectionFlags,
  },
  examples: [
    ['$0 snapshot -n shop -o shop.jsonl.gz', 'Read the cluster once'],
    ['$0 run --from shop.jsonl.gz', 'Certify it anywhere'],
  ],
  async handler(flags) {
    const certification = await prepare(checks, selectionOf(flags));
    requireWritable(dirname(flags.output));
    const snapshot = await withProgress((onProgress) => readSource(certification, { ...sourceOf(flags), onProgress }));
    await saveSnapshot(snapshot, flags.output);

    const { problems, coverage } = snapshot.header;
    const unread = [...(coverage?.unavailable ?? []), ...(coverage?.reads ?? [])].flatMap(({ error }) =>
      error ? [`Not read: ${error}.`] : [],
    );
    for (const message of [...problems.map((problem) => problem.message), ...unread]) console.error(printable(message));
    console.log(
      `Saved ${plural(snapshot.entries.length, 'object')} to ${printable(flags.output)} (${snapshot.digest}).`,
    );
  },
});
