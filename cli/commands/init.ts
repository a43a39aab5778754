import { lstatSync } from 'node:fs';
import { dirname } from 'node:path';
import { DEFAULT_CONFIG_FILE } from '../../lib/config/load.ts';
import { prepare } from '../../lib/run/prepare.ts';
import { readSource } from '../../lib/run/take-snapshot.ts';
import { writeAtomically } from '../../lib/support/atomic-write.ts';
import { UsageError } from '../../lib/support/errors.ts';
import { plural, printable } from '../../lib/support/text.ts';
import { checks } from '../../suites/index.ts';
import { defineCommand } from '../command.ts';
import { settingFlags, settingsOf, single, sourceFlags, sourceOf } from '../flags.ts';
import { requireWritable } from '../paths.ts';
import { starterConfig } from '../starter-config.ts';
import { withProgress } from '../terminal.ts';

export const initCommand = defineCommand({
  usage: 'init',
  describe: 'Write a commented config for what is in a cluster or in files',
  flags: {
    ...sourceFlags,
    ...settingFlags,
    output: { ...single, alias: 'o', default: DEFAULT_CONFIG_FILE, describe: 'File to write, or - to print it' },
    force: { type: 'boolean', describe: 'Replace the file if it exists' },
  },
  examples: [
    ['$0 init --from deploy/', 'For manifests'],
    ['$0 init -n shop -o -', 'For a namespace; print it only'],
  ],
  async handler(flags) {
    const { output } = flags;
    if (output !== '-') {
      requireWritable(dirname(output));
      if (!flags.force && lstatSync(output, { throwIfNoEntry: false }))
        throw new UsageError(`${output} exists. Replace it with --force, or name another file with --output.`);
    }
    const certification = await prepare(checks, settingsOf(flags));
    const snapshot = await withProgress((onProgress) => readSource(certification, { ...sourceOf(flags), onProgress }));
    const text = starterConfig(snapshot, certification, dirname(output));
    if (output === '-') return void process.stdout.write(text);
    await writeAtomically(output, [text]);
    console.log(`Wrote ${printable(output)} for ${plural(snapshot.entries.length, 'object')}. Read it before you run.`);
  },
});
