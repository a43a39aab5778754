// What a catalog holds: checks, the checks of certsuite that are not covered, and the frameworks that checks decide.
import type { Check } from '../lib/check/check.ts';
import type { Framework } from '../lib/config/framework-schema.ts';
import { decides, FRAMEWORKS } from '../lib/config/frameworks.ts';
import { PROFILES } from '../lib/config/profiles.ts';
import { NOT_COVERED } from '../lib/evaluate/not-covered.ts';
import { type CatalogEntry, catalogEntries, levelsOf } from './entries.ts';
import type { Levels } from './levels.ts';

type Uncovered = (typeof NOT_COVERED)[number];

export type UncoveredEntry = Uncovered & Levels;

export interface CatalogFramework extends Omit<Framework, 'controls'> {
  /** A manual control has no checks. */
  controls: { id: string; title: string; note?: string; checks: string[] }[];
}

export interface Catalog {
  entries: CatalogEntry[];
  uncovered: UncoveredEntry[];
  frameworks: CatalogFramework[];
}

interface Choice {
  frameworks?: Framework[];
  isChosen?: (check: Check | Uncovered) => boolean;
}

export function catalogOf(
  checks: readonly Check[],
  { frameworks = [...FRAMEWORKS.values()], isChosen = () => true }: Choice = {},
): Catalog {
  const entries = catalogEntries(checks.filter(isChosen), frameworks);
  const used = new Set(entries.flatMap(({ controls }) => controls.map(({ framework }) => framework)));
  return {
    entries,
    uncovered: NOT_COVERED.filter(isChosen).map((check) => ({ ...check, ...levelsOf(check) })),
    // A control names all of its checks, chosen or not. Otherwise it would seem manual, or easier than it is.
    frameworks: frameworks
      .filter(({ id }) => used.has(id))
      .map((framework) => ({
        ...framework,
        controls: framework.controls.map((control) => ({
          ...control,
          checks: checks.filter((check) => decides(check, control)).map(({ id }) => id),
        })),
      })),
  };
}

/** Each profile with the number of its checks, such as "75, of which 20 not covered". */
export function profilesOf({
  entries,
  uncovered,
}: Catalog): Record<'name' | 'description' | 'mandatory' | 'advisory', string>[] {
  return [...PROFILES].map(([name, { description }]) => {
    function amount(level: keyof Levels): string {
      const [run = 0, notRun = 0] = [entries, uncovered].map(
        (some) => some.filter((one) => one[level].includes(name)).length,
      );
      return notRun > 0 ? `${run + notRun}, of which ${notRun} not covered` : String(run);
    }
    return { name, description, mandatory: amount('mandatoryIn'), advisory: amount('advisoryIn') };
  });
}
