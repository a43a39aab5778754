// The status of each control. One reads as passed only if all of its checks saw all that it is about.
import type { Config } from '../config/config.ts';
import type { Control } from '../config/framework-schema.ts';
import { type ResourceType, resourceName } from '../kubernetes/api/objects.ts';
import type { CheckReport, FrameworkReport, Report, Unseen } from '../report/report.ts';
import { expandNeed, type Need } from '../snapshot/needs.ts';
import { sumOf } from '../support/collections.ts';
import { listed, plural } from '../support/text.ts';
import type { Pass } from './passes.ts';
import type { Plan, PlannedCheck } from './plan.ts';

type Evidence = Pick<Report, 'checks' | 'problems'> & Required<Pick<Report, 'coverage'>>;
type Outcome = Pick<FrameworkReport['controls'][number], 'status' | 'note'>;

/** One check's part in the controls that it decides. */
interface Witness {
  report: CheckReport;
  /** Why its result does not stand for the whole of a control. */
  leftOut?: string;
  /** Why its having examined nothing does not show that nothing exists. */
  overlooked?: string;
}

const typesOf = (needs: Need[], role: Need['role']): ResourceType[] =>
  needs.flatMap((need) => (need.role === role && typeof need.type !== 'string' ? [need.type] : []));

const silenceOf = ({ id, reason }: CheckReport): string => `${id} examined nothing in this scope. ${reason}`;

const narrows = ({ namespaces, excludeNamespaces, selector, podSelectors }: Config['targets']): boolean =>
  [namespaces, excludeNamespaces, selector, podSelectors].some(({ length }) => length > 0);

/** Manifests cannot show a status, nor that a quota or a policy is missing, so checks on those pass them over. */
function manifestWitness(needs: Need[], report: CheckReport, passes: Pass[], hasExcluded: boolean): Witness {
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

function witnessOf({ check, needs, skipped }: PlannedCheck, report: CheckReport, passes: Pass[]): Witness {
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
  if (!isCluster) return manifestWitness(needs, report, passes, subjectTypes.some(hasExcluded));
  const isNarrowed = passes.some(({ config }) => narrows(config.targets));
  return { report, overlooked: report.status === 'skipped' && isNarrowed ? silenceOf(report) : undefined };
}

/** A list that a cluster refused spoils only the checks that needed it, and they say so themselves. */
const isRefusedList = ({ name, location }: Unseen): boolean => name === '*' && !location;

const describeUnseen = (entries: Unseen[]): string =>
  listed(
    entries.map(({ kind, name }) => `${kind} ${name}`),
    'and',
    3,
  );

/** What the run as a whole did not see. It could hold anything, so it bears on every control. */
interface BlindSpots {
  open?: string;
  accepted?: string;
}

function blindSpotsOf({ problems, coverage }: Evidence): BlindSpots {
  const unseen = coverage.unseen.filter((entry) => !isRefusedList(entry));
  const open = unseen.filter(({ accepted }) => accepted === undefined);
  const accepted = unseen.filter(({ accepted }) => accepted !== undefined);
  return {
    open:
      open.length > 0
        ? `${describeUnseen(open)} could not be judged.`
        : problems.find(({ severity }) => severity === 'error')?.message,
    accepted: accepted.length > 0 ? `${describeUnseen(accepted)} went unseen, which the config accepts.` : undefined,
  };
}

function outcomeOf(ids: string[], witnesses: Map<string, Witness>, blindSpots: BlindSpots): Outcome {
  const present = ids.flatMap((id) => witnesses.get(id) ?? []);
  const reports = present.map(({ report }) => report);
  const unselected = ids.filter((id) => !witnesses.has(id));
  const leftOut =
    unselected.length > 0
      ? `The selection leaves out ${listed(unselected, 'and', 4)}.`
      : present.find((witness) => witness.leftOut)?.leftOut;
  const unjudged = reports.find(({ sawOnlyPart }) => sawOnlyPart)?.reason;

  if (reports.some(({ status }) => status === 'failed')) return { status: 'failed', note: unjudged };
  if (reports.some(({ status }) => status === 'error')) return { status: 'error', note: unjudged };
  if (leftOut) return { status: 'not-assessed', note: leftOut };
  if (blindSpots.open) return { status: 'error', note: blindSpots.open };

  const waived = sumOf(reports, ({ counts }) => counts.waived);
  if (waived > 0) {
    const note = `It would fail but for the waivers of ${plural(waived, 'finding')}. ${blindSpots.accepted ?? ''}`;
    return { status: 'waived', note: note.trim() };
  }
  if (reports.some(({ status }) => status === 'passed')) return { status: 'passed', note: blindSpots.accepted };
  const overlooked = present.find((witness) => witness.overlooked)?.overlooked ?? blindSpots.accepted;
  return overlooked
    ? { status: 'not-assessed', note: overlooked }
    : { status: 'not-applicable', note: reports[0]?.reason };
}

export function frameworkReports(plan: Plan, passes: Pass[], evidence: Evidence): FrameworkReport[] | undefined {
  if (plan.frameworks.length === 0) return undefined;
  const reports = new Map(evidence.checks.map((report) => [report.id, report]));
  const witnesses = new Map(
    plan.checks.flatMap((planned) => {
      const report = reports.get(planned.check.id);
      return report ? [[report.id, witnessOf(planned, report, passes)] as const] : [];
    }),
  );
  const blindSpots = blindSpotsOf(evidence);
  const controlReport = ({ id, title, checks = [], note: own }: Control): FrameworkReport['controls'][number] => {
    const { status, note }: Outcome =
      checks.length > 0 ? outcomeOf(checks, witnesses, blindSpots) : { status: 'manual' };
    return { id, title, status, checks, note: [note, own].filter(Boolean).join(' ') || undefined };
  };
  return plan.frameworks.map(({ id, title, notice, controls }) => ({
    id,
    title,
    notice,
    controls: controls.map(controlReport),
  }));
}
