// What the catalog says about each check, in every format.
import type { Check } from '../lib/check/check.ts';
import type { Selectable } from '../lib/config/expression.ts';
import type { Framework } from '../lib/config/framework-schema.ts';
import { type ControlReference, controlsOf } from '../lib/config/frameworks.ts';
import { isMandatoryIn, isRunIn, PROFILES } from '../lib/config/profiles.ts';
import { permissionsOf } from '../lib/run/permissions.ts';
import { levelWithRegistries } from '../lib/evaluate/plan.ts';
import { dedent } from '../lib/support/text.ts';
import { questionsBehind } from '../lib/views/registry/answers.ts';
import type { Levels } from './levels.ts';

export interface CatalogEntry extends Omit<Check, 'inputs' | 'run' | 'skipReason'>, Levels {
  /** It is skipped without --registries. */
  asksRegistries: boolean;
  /** Its level in every profile with --registries, if that flag adds it. */
  withRegistries?: 'mandatory' | 'advisory';
  controls: ControlReference[];
  permissions: { required: string[]; optional: string[] };
}

export function levelsOf(check: Selectable & Pick<Check, 'mandatoryIn'>): Levels {
  const profiles = [...PROFILES.keys()].filter((profile) => isRunIn(profile, check));
  return {
    mandatoryIn: profiles.filter((profile) => isMandatoryIn(profile, check)),
    advisoryIn: profiles.filter((profile) => !isMandatoryIn(profile, check)),
  };
}

export function catalogEntries(checks: readonly Check[], frameworks?: Framework[]): CatalogEntry[] {
  return checks.map((check) => {
    const { id, suite, description, rationale, remediation, tags, certsuite, requires, examples } = check;
    return {
      id,
      suite,
      description,
      rationale,
      remediation,
      tags,
      certsuite,
      requires,
      ...levelsOf(check),
      asksRegistries: questionsBehind(check.inputs).length > 0,
      withRegistries: levelWithRegistries(check),
      controls: controlsOf(check, frameworks),
      permissions: permissionsOf(check),
      examples: examples && {
        failing: dedent(examples.failing),
        passing: dedent(examples.passing),
        config: examples.config && dedent(examples.config),
        earlier: examples.earlier && dedent(examples.earlier),
      },
    };
  });
}
