// The version range of a ClusterExtension. OLM v1 reads it with Masterminds/semver 3, after its CRD has let it in.
import { parseVersion, type Version } from './version.ts';

interface RangeTerm {
  operator: string;
  /** Major, minor and patch as they were written. */
  parts: string[];
  /** How many of them are numbers before the first wildcard. */
  depth: number;
  /** The lowest version that it names. */
  base: Version;
}

export interface ExtensionRange {
  admits(version: Version): boolean;
  /** It names one version and no other. */
  isExact: boolean;
  /** Why the CRD's pattern refuses it, though OLM could read it. */
  refusal?: string;
}

const LABELS = String.raw`[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*`;
const TERM = new RegExp(
  String.raw`^(!=|>=|=>|<=|=<|~>|[=><~^]?)v?((?:\d+|[xX*])(?:\.(?:\d+|[xX*])){0,2})(-${LABELS})?(?:\+${LABELS})?$`,
);
const SPELLINGS: Record<string, string> = { '': '=', '=>': '>=', '=<': '<=', '~>': '~' };

function parseTerm(text: string): RangeTerm | undefined {
  const [, operator = '', numbers, prerelease = ''] = TERM.exec(text) ?? [];
  if (!numbers) return undefined;
  const parts = numbers.split('.');
  const depth = [...parts, 'x'].findIndex((part) => !/\d/.test(part));
  const base = parseVersion(
    [0, 1, 2].map((index) => (index < depth ? Number(parts[index]) : 0)).join('.') + prerelease,
  );
  return base && { operator: SPELLINGS[operator] ?? operator, parts, depth, base };
}

function holds({ operator, depth, base }: RangeTerm, version: Version): boolean {
  const order = version.compare(base);
  const orderOfFirst = (count: number): number =>
    (['major', 'minor', 'patch'] as const)
      .slice(0, count)
      .reduce((difference, part) => difference || version[part] - base[part], 0);
  const isPartial = depth === 1 || depth === 2;
  switch (operator) {
    case '<':
      return order < 0;
    case '>=':
      return order >= 0;
    case '>':
      return (isPartial ? orderOfFirst(depth) : order) > 0;
    case '<=':
      return (depth === 3 ? order : orderOfFirst(depth || 2)) <= 0;
    case '!=':
      if (!isPartial) return order !== 0;
      return orderOfFirst(depth) !== 0 || (depth === 2 && version.comparePre(base) !== 0);
    case '^':
      return (
        order >= 0 && orderOfFirst(base.major > 0 || depth === 1 ? 1 : base.minor > 0 || depth === 2 ? 2 : 3) === 0
      );
    default: {
      if (operator === '=' && depth === 3) return order === 0;
      const isOpen = !isPartial && base.major + base.minor + base.patch === 0;
      return order >= 0 && (isOpen || orderOfFirst(Math.min(depth, 2)) === 0);
    }
  }
}

function refusalOf(terms: RangeTerm[]): string | undefined {
  if (terms.some(({ parts }) => parts.some((part) => /^0\d/.test(part)))) return 'a number has a leading zero';
  // Typos in the CRD's pattern shut "*" out of some places, where "x" is let in.
  const hasBarredStar = terms.some(({ parts: [major, minor, patch] }, index) =>
    (index === 0 ? [minor] : [major, patch]).includes('*'),
  );
  return hasBarredStar ? 'a "*" stands where only "x" may' : undefined;
}

/** Returns nothing if OLM cannot read it. */
export function parseExtensionRange(text: string): ExtensionRange | undefined {
  const tidy = text.replace(/\s+/g, ' ');
  const spelledOut = tidy.replace(/(?<![^ ,|])([^ ,|]+) - /g, '>=$1 <=');
  const alternatives = spelledOut.split('||').map((alternative) =>
    alternative
      .trim()
      .replace(/([=><~^]) (?![=><~^!])/g, '$1')
      .split(/ ?, ?| /)
      .map(parseTerm),
  );
  if (!alternatives.every((terms): terms is RangeTerm[] => !terms.includes(undefined))) return undefined;

  const [first, ...others] = alternatives.flat();
  const admitsPrereleases = (terms: RangeTerm[]): boolean => terms.some(({ base }) => base.prerelease.length > 0);
  return {
    admits: (version) =>
      alternatives.some(
        (terms) =>
          (version.prerelease.length === 0 || admitsPrereleases(terms)) && terms.every((term) => holds(term, version)),
      ),
    isExact: others.length === 0 && first?.operator === '=' && first.depth === 3,
    refusal: spelledOut === tidy ? refusalOf(alternatives.flat()) : 'it has a hyphen range',
  };
}
