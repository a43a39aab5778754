// Checks treat every workload alike. This keeps an override from being blamed for what it omits, and one fault from
// being reported on a template, on its older revision and on what was made from it.
import type { Result } from '../check/check.ts';
import { groupBy } from '../support/collections.ts';
import type { PodContext } from '../views/place.ts';

interface SharedFault {
  result: Result;
  pod: PodContext;
}

/** A controller may move a container to another list, or another position. */
const fieldOf = ({ field }: PodContext): string => field.replace(/^spec\.\w*containers\[\d+]|\[\d+]/gi, '');

/** Knative and Argo name a container that has no name, and Tekton puts "step-" or "sidecar-" in front. */
const isSameContainer = (a = '', b = ''): boolean =>
  !a || !b || a.replace(/^(step|sidecar)-/, '') === b.replace(/^(step|sidecar)-/, '');

/** Of the faults at one field among workloads of one source, those that are reported. */
function reportedAmong(faults: SharedFault[]): SharedFault[] {
  const rankOf = ({ pod }: SharedFault): number => pod.commonSource?.rank ?? 0;
  // One of each rank and container stands for the rest, since a custom resource may have made thousands of pods.
  const samples = (among: SharedFault[]): SharedFault[] => [
    ...new Map(among.map((fault) => [`${rankOf(fault)}/${fault.result.place.container}`, fault])).values(),
  ];
  const isEchoed = (fault: SharedFault, others: SharedFault[], test: (other: SharedFault) => boolean): boolean =>
    others.some((other) => test(other) && isSameContainer(fault.result.place.container, other.result.place.container));

  const all = samples(faults);
  const real = faults.filter(
    (fault) =>
      !fault.pod.hasOffspring || fault.pod.written === 'yes' || isEchoed(fault, all, ({ pod }) => !pod.hasOffspring),
  );
  const rivals = samples(real);
  return real.filter((fault) => !isEchoed(fault, rivals, (other) => rankOf(other) < rankOf(fault)));
}

function namingRevision({ result, pod: { revision } }: SharedFault): Result {
  if (revision === undefined) return result;
  const reason = `${result.reason} This is in the older revision ${revision}, which still runs. Finish the rollout, or delete its pods.`;
  return { ...result, reason, fields: { ...result.fields, revision: [revision] }, fix: undefined };
}

/** A workload is not listed as compliant where an older revision of it is at fault. */
function withoutRefuted(passed: Result[], faults: SharedFault[]): Result[] {
  const older = faults.flatMap(({ result, pod }) => (pod.revision === undefined ? [] : result.place));
  const bySubject = groupBy(older, ({ subject }) => subject);
  return passed.filter(
    ({ place }) => !bySubject.get(place.subject)?.some(({ container }) => isSameContainer(container, place.container)),
  );
}

/** The result as it holds for a part of a pod, if it does. */
function onPart(result: Result, { written }: PodContext): Result | undefined {
  if (written === 'yes') return result;
  const holds = written === 'open' && result.status === 'compliant';
  return holds ? { ...result, reason: `${result.reason} Only what it sets was judged.` } : undefined;
}

export function* podResults(results: Iterable<Result>): Generator<Result> {
  const passed: Result[] = [];
  const related: SharedFault[] = [];
  for (const given of results) {
    const { pod } = given.place;
    const result = pod?.isPartial ? onPart(given, pod) : given;
    if (!result) continue;
    if (!pod?.commonSource) yield result;
    else if (result.status !== 'compliant') related.push({ result, pod });
    else if (pod.revision === undefined) passed.push(result);
  }

  const identityOf = ({ result, pod }: SharedFault): string => `${result.status}/${fieldOf(pod)}/${result.place.key}`;
  const families = [...groupBy(related, ({ pod }) => pod.commonSource?.source).values()];
  const faults = families.flatMap((family) => [...groupBy(family, identityOf).values()].flatMap(reportedAmong));
  yield* faults.map(namingRevision);
  yield* withoutRefuted(passed, faults);
}
