// What could follow on a command line. It reads no config and no cluster: pressing Tab must not run a plugin or log in.
import type { Options } from 'yargs';
import { wordsOf } from '../lib/config/expression.ts';
import { PROFILES } from '../lib/config/profiles.ts';
import { uniqueSorted } from '../lib/support/collections.ts';
import { FORMAT_NAMES } from '../reports/index.ts';
import { checks } from '../suites/index.ts';
import { commandName, longFlagsOf, spellingsOf, type Subcommand } from './command.ts';

function valuesOf(key: string, { choices }: Options): string[] {
  const known: Record<string, string[]> = {
    profile: [...PROFILES.keys()],
    format: FORMAT_NAMES,
    checks: uniqueSorted(checks.flatMap(wordsOf)),
    id: checks.map(({ id }) => id),
  };
  return choices?.map(String) ?? known[key] ?? [];
}

/** `typed` are the words after the program's name, up to the cursor. The last may be empty. */
export function completionsFor(typed: string[], commands: Subcommand[]): string[] {
  // --profile=te arrives as one word from zsh and kubectl, and as three from bash.
  const words = typed
    .flatMap((word) => /^(--[\w-]+)=(.*)$/.exec(word)?.slice(1) ?? [word])
    .flatMap((word, index, all) => (word !== '=' ? [word] : index === all.length - 1 ? [''] : []));
  const current = words.pop() ?? '';
  const matching = (candidates: string[]): string[] => candidates.filter((word) => word.startsWith(current));
  if (words.length === 0)
    return matching(current.startsWith('-') ? ['--help', '--version'] : commands.map(commandName));

  const command = commands.find((candidate) => commandName(candidate) === words[0]);
  if (!command) return [];
  if (current.startsWith('-')) return matching(longFlagsOf(command));

  const withValue = Object.entries(command.flags ?? {}).filter(([, { requiresArg }]) => requiresArg);
  const flagBefore = (index: number): [string, Options] | undefined => {
    const name = /^--?(.+)/.exec(words[index - 1] ?? '')?.[1] ?? '';
    return withValue.find((flag) => spellingsOf(...flag).includes(name));
  };
  const given = words.filter((word, index) => index > 0 && !word.startsWith('-') && !flagBefore(index));
  const awaited = flagBefore(words.length) ?? Object.entries(command.positionals ?? {})[given.length];
  if (!awaited) return matching(longFlagsOf(command));
  // In a list, the last item is completed.
  const earlierItems = current.slice(0, current.lastIndexOf(',') + 1);
  return matching(valuesOf(...awaited).map((value) => `${earlierItems}${value}`));
}
