// A command as data. Parsing, help, completion and the messages on mistakes all read it.
import type { ArgumentsCamelCase, CommandModule, InferredOptionTypes, Options, PositionalOptions } from 'yargs';

type OptionTable = Record<string, Options>;

export interface Subcommand<Flags extends OptionTable = OptionTable, Positionals extends OptionTable = OptionTable> {
  /** Its name and its arguments, as in "diff <old> <new>". */
  usage: string;
  describe: string;
  positionals?: Positionals;
  flags?: Flags;
  examples?: [command: string, description: string][];
  epilogue?: string;
  handler(given: ArgumentsCamelCase<InferredOptionTypes<Flags & Positionals>>): void | Promise<void>;
}

type NoOptions = Record<never, Options>;

/** Infers what the handler is given from the flags and the positionals. */
export const defineCommand = <Flags extends OptionTable = NoOptions, Positionals extends OptionTable = NoOptions>(
  command: Subcommand<Flags, Positionals>,
): Subcommand => command as unknown as Subcommand;

export const commandName = ({ usage }: Subcommand): string => usage.split(' ')[0] ?? '';

export const longFlagsOf = ({ flags }: Subcommand): string[] =>
  [...Object.keys(flags ?? {}), 'help'].map((name) => `--${name}`);

export const spellingsOf = (name: string, { alias = [] }: Options): string[] => [name, alias].flat();

export const forYargs = (command: Subcommand): CommandModule => ({
  command: command.usage,
  describe: command.describe,
  builder(parser) {
    for (const [name, options] of Object.entries(command.positionals ?? {}))
      parser.positional(name, options as PositionalOptions);
    if (command.epilogue) parser.epilogue(command.epilogue);
    return parser.options(command.flags ?? {}).example(command.examples ?? []);
  },
  handler: command.handler,
});
