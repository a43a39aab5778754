// What an earlier report knew. A finding is known only while it is no worse, and something unseen while it is unchanged.
import type { Report, ReportObject, UnseenEntry } from './report.ts';

type Covers = (known: string[], now: string[]) => boolean;

const includesAll: Covers = (known, now) => now.every((item) => known.includes(item));

/** Without its tag and digest. */
export const repositoryOf = (image: string): string => image.replace(/(:[^:/@]*)?(@.*)?$/, '');

/** Each verb, resource, group and name of a rule that reads "get, list on deployments.apps named web". */
function requestsIn(rule: string): string[][] {
  const [, verbs = '', resources = rule, names = '*'] = /^(.*?) on (.*?)(?: named (.*))?$/s.exec(rule) ?? [];
  return verbs.split(', ').flatMap((verb) =>
    resources.split(', ').flatMap((qualified) => {
      const [resource = '', ...group] = qualified.split('.');
      return names.split(', ').map((name) => [verb, resource, group.join('.'), name]);
    }),
  );
}

const allowsAll: Covers = (known, now) => {
  const allowed = known.flatMap(requestsIn);
  return now
    .flatMap(requestsIn)
    .every((request) => allowed.some((rule) => rule.every((part, index) => part === '*' || part === request[index])));
};

/** The fields of a finding that say how far the fault reaches. The others only describe it. */
const REACH: Record<string, Covers> = {
  rules: allowsAll,
  image: (known, now) => includesAll(known.map(repositoryOf), now.map(repositoryOf)),
  ...Object.fromEntries(
    [
      'subjects',
      'resources',
      'constraints',
      'missing',
      'keys',
      'hostPath',
      'toleration',
      'installMode',
      'targetNamespaces',
    ].map((field) => [field, includesAll]),
  ),
};

/** The absolute paths that a reason names. */
const pathsNamedIn = ({ reason }: ReportObject): string[] =>
  reason.match(/(?<=[ (])\/[^\s,)]*?(?=[.,)]*(\s|$))/g) ?? [];

/** Whether the earlier finding, which is about the same field, reached at least as far. */
export function covers(known: ReportObject, now: ReportObject): boolean {
  const reachesNoFurther = Object.entries(REACH).every(([field, test]) => {
    const before = known.fields[field];
    return before === undefined || test(before, now.fields[field] ?? []);
  });
  if (!reachesNoFurther || !now.values?.length) return reachesNoFurther;
  // A report that records no values tells them only in its reasons.
  return known.values ? includesAll(known.values, now.values) : includesAll(pathsNamedIn(known), pathsNamedIn(now));
}

const declarationOf = ({ kind, namespace, name, unit, cause, reason, digest }: UnseenEntry): string =>
  JSON.stringify([kind, namespace, name, unit, cause, reason, digest]);

/** What the earlier run accepted does not count as known, or an acceptance's expiry would mean nothing. */
export function knownUnseen(earlier: Report, later: Report): UnseenEntry[] {
  const knowable = ({ coverage }: Report): UnseenEntry[] =>
    coverage?.unseen.filter(({ blocking, digest }) => blocking && digest !== undefined) ?? [];
  const known = new Set(knowable(earlier).map(declarationOf));
  return knowable(later).filter((entry) => known.has(declarationOf(entry)));
}
