// Which checks a run holds, and which of them decide the verdict.
import type { Check } from '../check/check.ts';
import type { Config } from '../config/config.ts';
import { type Matcher, parseExpression, wordsOf } from '../config/expression.ts';
import type { Framework } from '../config/framework-schema.ts';
import { isBuiltOn, isMandatoryIn, isRunIn, UPGRADE_SUITE } from '../config/profiles.ts';
import type { Need } from '../snapshot/needs.ts';
import { unique } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';
import { valueAt } from '../support/field-path.ts';
import { listed } from '../support/text.ts';
import { questionsBehind } from '../views/registry/answers.ts';
import { needsOf, type View, viewsBehind } from '../views/view.ts';
import { checkIdsOf, planFrameworks } from './frameworks.ts';
import { NOT_COVERED } from './not-covered.ts';

export interface PlannedCheck {
  check: Check;
  mandatory: boolean;
  /** Why it will not run. It stays in the report, so that leaving a check out is visible. */
  skipped?: string;
  /** What it has read under this config. */
  needs: Need[];
}

export interface Plan {
  /** Absent when an expression alone picks from the whole catalog. */
  profile?: string;
  expression?: string;
  checks: PlannedCheck[];
  frameworks: Framework[];
}

/** Parses an expression that may name only what the catalog has. */
export function matcherFor(expression: string, catalog: readonly Check[]): Matcher {
  const matches = parseExpression(expression, new Set([...catalog, ...NOT_COVERED].flatMap(wordsOf)));
  // One that is selected only by its id was asked for. Leaving one out, as certsuite's users often do, is fine.
  const asked = NOT_COVERED.find((check) => matches(check) && !matches({ ...check, id: '' }));
  if (asked)
    throw new UsageError(
      `certsuite's check "${asked.id}" is not covered: it needs ${asked.needs}, and kube-certify only reads API objects. Leave it out here, and run it with certsuite.`,
    );
  return matches;
}

function missingConfig({ requires = [], inputs }: Check, config: Config, mandatory: boolean): string | undefined {
  // A mandatory check runs all the same, and cannot judge the images that it finds.
  if (!config.images.readRegistries && !mandatory && questionsBehind(inputs).length > 0)
    return 'It asks registries about images, which needs --registries.';
  const isSet = (key: string): boolean => Object.keys(valueAt(config, ...key.split('.')) ?? {}).length > 0;
  return requires.length === 0 || requires.some(isSet)
    ? undefined
    : `It needs ${listed(requires, 'or')} in the config.`;
}

/** How a check counts in any profile once --registries has added it. */
export function levelWithRegistries({ suite, tags }: Check): 'mandatory' | 'advisory' | undefined {
  if (suite !== 'registry') return undefined;
  // A tag that has moved on breaks nothing.
  return tags.includes('drift') ? 'advisory' : 'mandatory';
}

/** The checks that frameworks, --registries and an earlier state add to any profile, each with whether it is mandatory there. */
function additionsTo(
  catalog: readonly Check[],
  config: Config,
  frameworks: Framework[],
  selects: Matcher,
  hasEarlier: boolean,
): Map<string, boolean> {
  // One that is selected by name without the flag stays in the report, where it says which flag it needs.
  const isNamed = (check: Check): boolean => selects(check) && !selects({ id: '', suite: '', tags: [] });
  const asking = catalog.filter(
    (check) => levelWithRegistries(check) && (config.images.readRegistries || isNamed(check)),
  );
  const isStrict = config.profile !== undefined && isBuiltOn(config.profile, 'strict');
  const comparing = catalog.filter((check) => check.suite === UPGRADE_SUITE && (hasEarlier || isNamed(check)));
  return new Map([
    ...comparing.map((check) => [check.id, !check.advisory || isStrict] as const),
    ...asking.map((check) => [check.id, levelWithRegistries(check) === 'mandatory'] as const),
    ...[...checkIdsOf(frameworks)].map((id) => [id, true] as const),
  ]);
}

export function planChecks(catalog: readonly Check[], config: Config, expression?: string, hasEarlier = false): Plan {
  const anyOf = (expressions: string[]): Matcher => {
    const matchers = expressions.map((text) => matcherFor(text, catalog));
    return (check) => matchers.some((matches) => matches(check));
  };
  const frameworks = planFrameworks(config, catalog);
  const isSelected = matcherFor(expression ?? 'all', catalog);
  const added = additionsTo(catalog, config, frameworks, isSelected, hasEarlier);
  const isMandatory = anyOf(config.checks.mandatory);
  const isAdvisory = anyOf(config.checks.advisory);
  const isSkipped = anyOf(config.checks.skip);
  const profile = config.profile ?? (expression === undefined ? 'default' : undefined);

  const checks = catalog
    .filter(isSelected)
    .filter(
      (check) => !profile || isRunIn(profile, check) || added.has(check.id) || isMandatory(check) || isAdvisory(check),
    )
    .map((check): PlannedCheck => {
      const mandatory =
        isMandatory(check) ||
        (!isAdvisory(check) && (added.get(check.id) || (profile ? isMandatoryIn(profile, check) : !check.advisory)));
      return {
        check,
        mandatory,
        needs: needsOf(check.inputs).filter((need) => need.when?.(config) !== false),
        skipped: isSkipped(check)
          ? 'The config turns it off under checks.skip.'
          : missingConfig(check, config, mandatory),
      };
    });
  if (checks.length === 0) {
    const within = profile
      ? ` of the profile "${profile}". Name another profile, or none to select from the whole catalog`
      : '';
    throw new UsageError(`"${expression}" selects no check${within}.`);
  }
  return { profile, expression, checks, frameworks };
}

export const needsOfPlan = (plan: Plan): Need[] =>
  unique(plan.checks.flatMap(({ needs, skipped }) => (skipped ? [] : needs)));

/** Whether a check that will run takes this view, or one that is made from it. */
export const readsView = (plan: Plan, view: View<unknown>, { mandatoryOnly = false } = {}): boolean =>
  plan.checks.some(
    ({ check, mandatory, skipped }) =>
      !skipped &&
      (mandatory || !mandatoryOnly) &&
      [...viewsBehind(check.inputs), ...(check.alsoJudges ?? [])].includes(view),
  );
