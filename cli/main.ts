import yargs, { type Argv } from 'yargs';
import { messageOf, UsageError } from '../lib/support/errors.ts';
import { VERSION } from '../lib/support/package-files.ts';
import { printable } from '../lib/support/text.ts';
import { commandName, forYargs } from './command.ts';
import { catalogCommand } from './commands/catalog.ts';
import { completionCommand } from './commands/completion.ts';
import { diffCommand } from './commands/diff.ts';
import { fixCommand } from './commands/fix.ts';
import { fleetCommand } from './commands/fleet.ts';
import { initCommand } from './commands/init.ts';
import { rbacCommand } from './commands/rbac.ts';
import { reportCommand } from './commands/report.ts';
import { runCommand } from './commands/run.ts';
import { snapshotCommand } from './commands/snapshot.ts';
import { verifyCommand } from './commands/verify.ts';
import { completionsFor } from './complete.ts';
import { EXIT_CODES } from './exit-codes.ts';
import { refuseEmptyPaths, usageError, withValuesApart } from './usage.ts';

export const COMMANDS = [
  runCommand,
  fixCommand,
  initCommand,
  catalogCommand,
  rbacCommand,
  snapshotCommand,
  verifyCommand,
  reportCommand,
  diffCommand,
  fleetCommand,
  completionCommand,
];

/** yargs lays out the help before it runs any command but a default one, and that is a tenth of a small run. */
function parserOf(args: string[], program: string): Argv {
  const named = COMMANDS.find((command) => commandName(command) === args[0]);
  if (named && !args.includes('--help') && !args.includes('-h'))
    return yargs(args.slice(1)).command(forYargs({ ...named, usage: named.usage.replace(/^\w+/, '$$0') }));
  return yargs(args).command(COMMANDS.map(forYargs)).demandCommand(1, `Name a command, such as "${program} run"`);
}

/** `program` is what the user typed to start it. */
export async function main(args: string[], program: string): Promise<void> {
  if (args[0] === '__complete') {
    for (const candidate of completionsFor(args.slice(1), COMMANDS)) console.log(candidate);
    return;
  }
  try {
    await parserOf(withValuesApart(args, program), program)
      .scriptName(program)
      .locale('en')
      .parserConfiguration({ 'dot-notation': false, 'boolean-negation': false })
      .usage('Read-only certification of Kubernetes workloads and operators.\n\nUsage: $0 <command> [flags]')
      .example([
        ['$0 run -n shop', 'Certify a namespace of the current cluster'],
        ['$0 run --from deploy/', 'Certify manifests'],
        ['$0 run --help', "A command's flags and examples"],
      ])
      .strict()
      .check(refuseEmptyPaths)
      .version(VERSION)
      .alias('help', 'h')
      .wrap(Math.min(110, process.stdout.columns || 110))
      .exitProcess(false)
      .fail((message, error) => {
        throw message && !(error instanceof UsageError) ? usageError(message, args, program, COMMANDS) : error;
      })
      .parseAsync();
  } catch (error) {
    const isUsage = error instanceof UsageError;
    const message = isUsage
      ? error.message
      : `An internal error stopped the run: ${messageOf(error)}\nKUBE_CERTIFY_DEBUG=1 shows where.`;
    process.stderr.write(`kube-certify: ${message.split('\n').map(printable).join('\n')}\n`);
    if (process.env.KUBE_CERTIFY_DEBUG) console.error(error);
    process.exitCode = EXIT_CODES.usage;
  }
}
