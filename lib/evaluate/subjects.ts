// Which results show that there was something to certify.
import type { Place } from '../check/check.ts';
import { NAMESPACE, NODE } from '../kubernetes/api/kinds.ts';
import { isA } from '../kubernetes/api/objects.ts';
import { isMadeByKubernetes } from '../kubernetes/api/self-made.ts';
import { isWorkloadKind } from '../kubernetes/pods/pod-templates.ts';
import { lazy } from '../support/collections.ts';
import type { Pass } from './passes.ts';
import type { Plan, PlannedCheck } from './plan.ts';

export type SubjectTest = (planned: PlannedCheck, place: Place, pass: Pass) => boolean;

export function subjectTest(plan: Plan, passes: Pass[]): SubjectTest {
  const hasMandatory = plan.checks.some(({ mandatory, skipped }) => mandatory && !skipped);
  const inhabited = new Map(
    passes.map((pass) => [
      pass,
      lazy(
        () => new Set(pass.objects.filter((each) => !isMadeByKubernetes(each)).map((each) => each.metadata.namespace)),
      ),
    ]),
  );
  return ({ check, mandatory, needs }, { subject, container }, pass) => {
    if (check.passesAnything) return false;
    if (container !== undefined || isWorkloadKind(subject)) return true;
    if (hasMandatory && !mandatory) return false;
    // A check that is about Nodes has a subject wherever there is one.
    if (isA(subject, NODE)) return needs.some(({ type }) => type === NODE);
    // A result on a Namespace stands for what is in it.
    return isA(subject, NAMESPACE)
      ? Boolean(inhabited.get(pass)?.().has(subject.metadata.name))
      : !isMadeByKubernetes(subject);
  };
}
