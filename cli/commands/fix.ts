import { prepare } from '../../lib/run/prepare.ts';
import { collectBytes, openBytes } from '../../lib/support/byte-stream.ts';
import { causeOf, UsageError } from '../../lib/support/errors.ts';
import { inMebibytes, LIMITS } from '../../lib/support/limits.ts';
import { checks } from '../../suites/index.ts';
import { EXIT_CODES } from '../exit-codes.ts';
import { defineCommand } from '../command.ts';
import { selectionFlags, selectionOf, sourceFlags, sourceOf } from '../flags.ts';
import { withProgress } from '../terminal.ts';

async function readStdin(): Promise<Buffer> {
  const bytes = await openBytes('-')
    .then(({ chunks }) => collectBytes(chunks, LIMITS.fileBytes))
    .catch((error: unknown) => {
      throw new UsageError(`Cannot read standard input: ${causeOf(error)}.`);
    });
  if (bytes) return bytes;
  throw new UsageError(`Standard input is larger than the limit of ${inMebibytes(LIMITS.fileBytes)}.`);
}

export const fixCommand = defineCommand({
  usage: 'fix',
  describe: 'Repair findings in files: print a diff, or apply it with --write',
  flags: {
    from: { ...sourceFlags.from, describe: 'File, folder, kustomization or - for standard input; repeatable' },
    write: { type: 'boolean', describe: 'Apply the diff to the files' },
    unsafe: { type: 'boolean', describe: 'Also make the edits that can change how a workload behaves' },
    values: sourceFlags.values,
    set: sourceFlags.set,
    fetch: sourceFlags.fetch,
    'request-timeout': sourceFlags['request-timeout'],
    ...selectionFlags,
  },
  examples: [
    ['$0 fix --from deploy/ --registries', 'Show the edits, with the digests that the registries have'],
    ['$0 fix --from deploy/ --registries --write', 'Make them'],
    ['helm template shop | $0 fix --from - --registries', 'Write the whole fixed stream to standard output'],
  ],
  epilogue: 'It exits as "run" would on the files as it leaves them.',
  async handler(flags) {
    const { from = [], ...source } = sourceOf(flags);
    const { write, unsafe } = flags;
    const certification = await prepare(checks, selectionOf(flags));
    const stdin = from.includes('-') ? await readStdin() : undefined;
    const { fixFiles } = await import('../../lib/fix/fix.ts');
    const { printFix } = await import('../fix-output.ts');
    const result = await withProgress((onProgress) =>
      fixFiles(certification, { ...source, from, write, unsafe, stdin, onProgress }),
    );
    printFix(result, { write, stdin });
    process.exitCode = EXIT_CODES[result.report.verdict];
  },
});
