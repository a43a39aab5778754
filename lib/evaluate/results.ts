// One check's results from every pass, each once.
import type { Check, Place, Result } from '../check/check.ts';
import { homeNamespace } from '../kubernetes/api/home-namespace.ts';
import type { KubeObject } from '../kubernetes/api/objects.ts';
import { getOrCreate } from '../support/collections.ts';
import type { Pass } from './passes.ts';
import { podResults } from './pod-results.ts';

const resultsIn = (check: Check, { inputs, config, store }: Pass): Iterable<Result> =>
  podResults(check.run(inputs.valuesOf(check.inputs), { config, now: new Date(store.snapshot.header.takenAt) }));

const holderOf = ({ subject, writtenIn }: Place): KubeObject => writtenIn ?? subject;

const spotOf = ({ within, container, path, key }: Place): string => JSON.stringify([within, container, path, key]);

/** A result on a namespace, or on an object that is known only by name, is for whoever has objects there. */
function concerns(pass: Pass, { kind, metadata }: KubeObject, passes: Pass[]): boolean {
  const inhabits = ({ namespaces }: Pass): boolean => namespaces().has(homeNamespace(kind, metadata));
  return inhabits(pass) || !passes.some(inhabits);
}

/**
 * A check may follow its subject to an object of another unit, as from a workload to its ServiceAccount. Such a result
 * counts too, unless that object's own pass has already spoken of the same place.
 */
export function* resultsOf(check: Check, passes: Pass[]): Generator<[Result, Pass]> {
  const [only, second] = passes;
  if (only && !second) {
    for (const result of resultsIn(check, only)) yield [result, only];
    return;
  }

  const reported = new Map<KubeObject, Set<string>>();
  const foreign: [Result, Pass][] = [];
  for (const pass of passes) {
    for (const result of resultsIn(check, pass)) {
      const holder = holderOf(result.place);
      if (result.place.removed) {
        if (pass === passes[0]) yield [result, pass];
      } else if (holder.kind === 'Namespace' || !pass.store.entryOf(holder).origin) {
        if (concerns(pass, holder, passes)) yield [result, pass];
      } else if (pass.owns(holder)) {
        getOrCreate(reported, holder, () => new Set()).add(spotOf(result.place));
        yield [result, pass];
      } else if (result.place.subject.kind !== 'Namespace' || concerns(pass, result.place.subject, passes)) {
        foreign.push([result, pass]);
      }
    }
  }
  yield* foreign.filter(([{ place }]) => !reported.get(holderOf(place))?.has(spotOf(place)));
}
