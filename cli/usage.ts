// Mistakes on the command line, each with its way out.
import { parseArgs } from 'node:util';
import type { Options } from 'yargs';
import { UsageError } from '../lib/support/errors.ts';
import { suggestion } from '../lib/support/text.ts';
import { commandName, longFlagsOf, spellingsOf, type Subcommand } from './command.ts';

const PATH_FLAGS = [
  'from',
  'config',
  'output',
  'output-dir',
  'baseline',
  'save-snapshot',
  'plugin',
  'crds',
  'policy',
  'exclude',
  'sign-key',
  'key',
];

/** Splits kubectl's -nshop, which yargs would take for five flags. yargs would also drop all after "--" unseen. */
export function withValuesApart(args: string[], program: string): string[] {
  if (args.slice(0, -1).includes('--'))
    throw new UsageError(`Nothing may follow "--". See "${program} --help" for where arguments go.`);
  return args.flatMap((arg) => /^(-[cflno])([^=].*)$/s.exec(arg)?.slice(1) ?? [arg]);
}

/** An unset variable in a CI script must not quietly mean the current folder, or no baseline. */
export function refuseEmptyPaths(flags: Record<string, unknown>): true | string {
  const empty = PATH_FLAGS.find((name) => [flags[name]].flat().includes(''));
  return empty ? `--${empty} needs a path, but its value is empty` : true;
}

/** What is wrong with a command's arguments, judged by what the command declares. */
function mistakeIn(args: string[], command: Subcommand, program: string): string | undefined {
  const options = Object.fromEntries(
    Object.entries({ ...command.flags, help: { alias: 'h' }, version: {} } as Record<string, Options>).flatMap(
      ([name, flag]) =>
        spellingsOf(name, flag).map(
          (spelling) => [spelling, { type: flag.requiresArg ? 'string' : 'boolean' }] as const,
        ),
    ),
  );
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const flags = longFlagsOf(command);

  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    const option = options[name];
    if (!option) return `"${commandName(command)}" has no flag ${rawName}.${suggestion(rawName, flags)}`;
    const lacksValue = value === undefined || (!inlineValue && /^-\D/.test(value));
    if (option.type === 'string' && lacksValue) return `${rawName} needs a value.`;
  }

  const form = command.usage.split(' ');
  if (positionals.length < form.filter((word) => !word.startsWith('[')).length)
    return `The form is "${program} ${form.join(' ')}".`;
  const extra = positionals[form.length];
  if (extra === undefined || form.at(-1)?.includes('..')) return undefined;
  const advice = flags.includes('--from') ? ' Each path needs its own --from.' : '';
  return `"${commandName(command)}" takes no argument "${extra}".${advice}`;
}

/** The mistake in the words that were typed, with a guess at what was meant. Failing that, yargs' own complaint. */
export function usageError(complaint: string, args: string[], program: string, commands: Subcommand[]): UsageError {
  const command = commands.find((candidate) => args.includes(commandName(candidate)));
  const [first = '-'] = args;
  let mistake = command && mistakeIn(args, command, program);
  if (!command && !first.startsWith('-'))
    mistake = `There is no command "${first}".${suggestion(first, commands.map(commandName))}`;
  mistake ??= complaint.replace(/(?<![.?])$/, '.');
  return new UsageError(`${mistake}\nSee "${program} ${command ? `${commandName(command)} ` : ''}--help".`);
}
