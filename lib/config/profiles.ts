import profileData from '../../config/profiles.json' with { type: 'json' };
import { UsageError } from '../support/errors.ts';
import { listed, suggestion } from '../support/text.ts';
import { parseExpression, type Selectable } from './expression.ts';
import { FRAMEWORKS } from './frameworks.ts';

type ProfiledCheck = Selectable & { mandatoryIn: string[] };

interface Profile {
  description: string;
  /** An expression for the checks that it runs, besides those that are mandatory in it and those of plugins. */
  checks: string;
  /** An expression for the checks that it makes mandatory, besides those that name it or the profile it extends. */
  mandatory?: string;
  extends?: string;
  /** The id of the framework whose controls it reports on. Its checks are then the profile's, all mandatory. */
  framework?: string;
}

function completed(profile: Omit<Profile, 'checks'>): Profile {
  const controls = FRAMEWORKS.get(profile.framework ?? '')?.controls ?? [];
  const checks = controls.flatMap((control) => control.checks ?? []).join();
  return { checks, mandatory: checks, ...profile };
}

export const PROFILES: ReadonlyMap<string, Profile> = new Map(
  Object.entries(profileData).map(([name, profile]) => [name, completed(profile)]),
);

export const PLUGIN_TAG = 'plugin';
export const POLICY_SUITE = 'policy';
export const UPGRADE_SUITE = 'upgrade';

export function profileNamed(name: string): Profile {
  const profile = PROFILES.get(name);
  if (profile) return profile;
  throw new UsageError(
    `There is no profile "${name}".${suggestion(name, PROFILES.keys())} The profiles are ${listed([...PROFILES.keys()])}.`,
  );
}

export function isBuiltOn(name: string, base: string): boolean {
  const parent = profileNamed(name).extends;
  return name === base || (parent !== undefined && isBuiltOn(parent, base));
}

export function isMandatoryIn(name: string, check: ProfiledCheck): boolean {
  const { mandatory, extends: parent } = profileNamed(name);
  return (
    check.mandatoryIn.includes(name) ||
    Boolean(mandatory && parseExpression(mandatory)(check)) ||
    Boolean(parent && isMandatoryIn(parent, check))
  );
}

export const isRunIn = (name: string, check: ProfiledCheck): boolean =>
  parseExpression(profileNamed(name).checks)(check) ||
  check.tags.includes(PLUGIN_TAG) ||
  check.suite === POLICY_SUITE ||
  isMandatoryIn(name, check);
