// The frameworks of a run, and the checks that decide each of their controls.
import type { Config } from '../config/config.ts';
import { parseExpression, type Selectable, wordsOf } from '../config/expression.ts';
import type { Framework } from '../config/framework-schema.ts';
import { FRAMEWORKS } from '../config/frameworks.ts';
import { profileNamed } from '../config/profiles.ts';
import { unique } from '../support/collections.ts';
import { messageOf, UsageError } from '../support/errors.ts';
import { listed, quoted } from '../support/text.ts';

export const builtinHint = (): string => `Name a file, or ${listed([...FRAMEWORKS.keys()], 'or')}.`;

function frameworkOf(entry: string | Framework): Framework {
  if (typeof entry === 'string') {
    const builtin = FRAMEWORKS.get(entry);
    if (!builtin) throw new UsageError(`There is no framework ${quoted(entry)}. ${builtinHint()}`);
    return builtin;
  }
  // A reader must be able to tell the whole of CIS from someone's choice of its controls.
  if (FRAMEWORKS.has(entry.id.trim().toLowerCase()))
    throw new UsageError(`The framework id ${quoted(entry.id)} belongs to one of kube-certify's. Give yours another.`);
  return entry;
}

/** The profile's framework, then those of a config whose files have been loaded. */
export function frameworksOf({ profile, frameworks }: Config): Framework[] {
  const ofProfile = profile && profileNamed(profile).framework;
  const all = unique([...(ofProfile ? [ofProfile] : []), ...frameworks].map(frameworkOf));
  const twin = all.find(({ id }, index) => all.findIndex((other) => other.id === id) < index);
  if (twin) throw new UsageError(`Two frameworks have the id ${quoted(twin.id)}. Give each its own.`);
  return all;
}

/** The run's frameworks, with the ids of checks in place of each control's expressions. */
export function planFrameworks(config: Config, catalog: readonly Selectable[]): Framework[] {
  const known = new Set(catalog.flatMap(wordsOf));
  const idsFor = (expression: string, where: string): string[] => {
    try {
      const selected = catalog.filter(parseExpression(expression, known));
      if (selected.length === 0) throw new UsageError(`${quoted(expression)} selects no check.`);
      return selected.map(({ id }) => id);
    } catch (error) {
      throw new UsageError(`In ${where}: ${messageOf(error)}`);
    }
  };
  return frameworksOf(config).map((framework) => ({
    ...framework,
    controls: framework.controls.map(({ checks = [], ...control }) => {
      const where = `the control ${control.id} of the framework ${framework.id}`;
      return { ...control, checks: unique(checks.flatMap((expression) => idsFor(expression, where))) };
    }),
  }));
}

export const checkIdsOf = (frameworks: Framework[]): Set<string> =>
  new Set(frameworks.flatMap(({ controls }) => controls.flatMap(({ checks = [] }) => checks)));
