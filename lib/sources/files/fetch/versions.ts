// Chooses among versions as Helm, Flux and Argo CD do. All three read them with Masterminds/semver.
import { parseExtensionRange } from '../../../kubernetes/olm/extension-range.ts';
import { parseVersion, type Version } from '../../../kubernetes/olm/version.ts';

/** It takes "v1.2" for 1.2.0. */
function lenientVersion(text: string): Version | undefined {
  const [, major, minor = '0', patch = '0', rest = ''] = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?([-+].*)?$/.exec(text) ?? [];
  return parseVersion(`${Number(major)}.${Number(minor)}.${Number(patch)}${rest}`);
}

export const isExactVersion = (text = ''): boolean => /^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/.test(text);

export const isVersionRange = (text: string): boolean => !lenientVersion(text) && !!parseExtensionRange(text);

/** The highest that fits. A prerelease fits only a range that has one. */
export function highestVersion(versions: readonly string[], range: string): string | undefined {
  const wanted = parseExtensionRange(range);
  const fitting = versions.flatMap((text) => {
    const version = lenientVersion(text);
    return version && wanted?.admits(version) ? { text, version } : [];
  });
  return fitting.sort((a, b) => b.version.compare(a.version))[0]?.text;
}

/** Among tags, Flux and Helm take only full versions, and so never a date such as 20260101. */
export const highestTag = (tags: readonly string[], range: string): string | undefined =>
  highestVersion(
    tags.filter((tag) => isExactVersion(tag)),
    range,
  );

/** The exact one, or else the highest that fits. */
export const pickVersion = (versions: readonly string[], wanted?: string): string | undefined =>
  versions.find((version) => version === wanted) ?? highestVersion(versions, wanted || '*');
