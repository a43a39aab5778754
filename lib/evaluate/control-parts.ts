// Whether a check's result stands for the whole of the controls that it decides.
import type { Check } from '../check/check.ts';
import type { Config } from '../config/config.ts';
import { type ResourceType, resourceName } from '../kubernetes/api/objects.ts';
import type { CheckReport } from '../report/report.ts';
import { expandNeed, type Need } from '../snapshot/needs.ts';
import { uniqueSorted } from '../support/collections.ts';
import { listed } from '../support/text.ts';
import { workloads } from '../views/workloads/workloads.ts';
import type { Pass } from './passes.ts';
import type { PlannedCheck } from './plan.ts';

/** One check's part in the controls that it decides. */
export interface ControlPart {
  report: CheckReport;
  /** Why its result does not stand for the whole of a control. */
  leftOut?: string;
  /** Why its having examined nothing does not show that nothing exists. */
  overlooked?: string;
}

const typesOf = (needs: Need[], role: Need['role']): ResourceType[] =>
  needs.flatMap((need) => (need.role === role && typeof need.type !== 'string' ? [need.type] : []));

const silenceOf = ({ id, reason }: CheckReport): string => `${id} examined nothing in this scope. ${reason}`;

const narrows = ({ namespaces, excludeNamespaces, selector, podSelectors, release = '' }: Config['targets']): boolean =>
  [namespaces, excludeNamespaces, selector, podSelectors, release].some(({ length }) => length > 0);

/** Manifests cannot show a status, nor that a quota or a policy is missing, so checks on those pass them over. */
function partInManifests(needs: Need[], report: CheckReport, passes: Pass[], hasExcluded: boolean): ControlPart {
  const holds = ({ store }: Pass, type: ResourceType): boolean => store.ofType(type).length > 0;
  const anyKind = needs.some(({ role, type }) => role === 'subjects' && type === 'every-kind');
  const withSubjects = passes.filter((pass) => anyKind || typesOf(needs, 'subjects').some((type) => holds(pass, type)));
  const contextTypes = typesOf(needs, 'context');
  const lacking = withSubjects.filter((pass) => contextTypes.some((type) => !holds(pass, type)));

  if (report.status === 'skipped') {
    const overlooked = withSubjects.length > 0 || hasExcluded ? silenceOf(report) : undefined;
    return { report, overlooked, leftOut: lacking.length > 0 ? overlooked : undefined };
  }
  const passedOver = lacking.flatMap(({ unit }) =>
    unit && lacking.length < withSubjects.length && !report.objects.some((object) => object.unit === unit.name)
      ? unit.name
      : [],
  );
  return {
    report,
    leftOut: passedOver.length > 0 ? `${report.id} examined nothing of ${listed(passedOver, 'and', 3)}.` : undefined,
  };
}

/** The namespaces with workloads in which an object that every namespace has is not declared. */
const namespacesWithout = ({ type, name }: NonNullable<Check['presumes']>, passes: Pass[]): string[] =>
  uniqueSorted(
    passes.flatMap(({ store, inputs }) => {
      const having = new Set(
        store.ofType(type).flatMap(({ metadata }) => (metadata.name === name ? [metadata.namespace] : [])),
      );
      return inputs
        .valuesOf({ workloads })
        .workloads.flatMap(({ namespace }) => (namespace && !having.has(namespace) ? namespace : []));
    }),
  );

export function partOf({ check, needs, skipped }: PlannedCheck, report: CheckReport, passes: Pass[]): ControlPart {
  if (skipped) return { report, leftOut: `${check.id} did not run. ${skipped}` };

  const isCluster = passes.some(({ store }) => store.coverage);
  const hasExcluded = (type: ResourceType): boolean =>
    passes.some((pass) =>
      pass.store.ofType(type).some((object) => pass.owns(object) && !pass.inputs.scope.includes(object)),
    );
  // A run that is limited to namespaces does not even list the cluster-scoped kinds.
  const isUnlisted = (type: ResourceType): boolean =>
    passes.some(
      ({ store, config }) => store.coverage && expandNeed({ type, role: 'subjects' }, [type], config).length === 0,
    );

  const subjectTypes = typesOf(needs, 'subjects');
  const clusterWide = subjectTypes.find((type) => !type.namespaced && (isUnlisted(type) || hasExcluded(type)));
  if (clusterWide) {
    const leftOut = `It concerns the whole cluster, and the scope leaves out ${resourceName(clusterWide)}.`;
    return { report, leftOut };
  }
  const lacking = !isCluster && check.presumes ? namespacesWithout(check.presumes, passes) : [];
  if (lacking.length > 0) {
    const presumed = `${check.presumes?.type.kind} ${check.presumes?.name}`;
    return {
      report,
      leftOut: `Every namespace has the ${presumed}, and the manifests lack it for ${listed(lacking, 'and', 3)}.`,
    };
  }
  if (!isCluster) return partInManifests(needs, report, passes, subjectTypes.some(hasExcluded));
  const isNarrowed = passes.some(({ config }) => narrows(config.targets));
  return { report, overlooked: report.status === 'skipped' && isNarrowed ? silenceOf(report) : undefined };
}
