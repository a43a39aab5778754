// The tenancy picture. Each install is a lane from its namespace to those it watches, so no lines cross at any size.
import { CSV } from '../../lib/kubernetes/olm/olm.ts';
import type { Report } from '../../lib/report/report.ts';
import { compareText, getOrCreate, groupBy, unique } from '../../lib/support/collections.ts';
import { type Mark, markOfObject, worstFirst } from '../marks.ts';
import { folded } from './listing.ts';
import { namespaceOf } from './results.ts';

type ReportedOperator = Report['operators'][number];

const FIRST_OPERATORS = 6;
const FIRST_TARGETS = 4;
const FIRST_LANES = 12;

const PANELS = {
  tenant: { title: 'Tenant operators', note: 'They watch chosen namespaces, and not their own.' },
  own: { title: 'Watching their own namespace', note: 'They run beside their operands.' },
  all: { title: 'Cluster-wide', note: 'They watch every namespace.' },
  none: { title: 'No install mode', note: 'What they watch could not be told.' },
};

function panelOf({ tenant, installMode }: ReportedOperator): keyof typeof PANELS {
  if (!installMode) return 'none';
  if (installMode === 'AllNamespaces') return 'all';
  return tenant ? 'tenant' : 'own';
}

const INSTALL_STATUS = 'operator-install-status-succeeded';

/** What a finding means, since an id such as operator-group-valid reads like good news. */
const FAULTS: Record<string, string> = {
  'operator-group-valid': 'Has no usable OperatorGroup',
  'operator-install-mode-allowed': 'Uses a mode that is not allowed',
  'operator-install-mode-supported': 'Uses a mode that it does not support',
  'operator-install-source': 'Has an operator that no Subscription installed',
  [INSTALL_STATUS]: 'The install has not succeeded',
  'operator-single-or-multi-namespaced-allowed-in-tenant-namespaces': 'Breaks the rules of a tenant namespace',
  'operator-subscription-healthy': 'Has a Subscription that is stuck',
  'tenancy-dedicated-namespace': 'Holds more than its operators',
  'tenancy-install-mode': 'Uses a mode that is not for tenants',
  'tenancy-operands-watched': 'Holds resources that no operator watches',
  'tenancy-rbac-confined': 'Has rights beyond its targets',
  'tenancy-targets-exist': 'Targets a namespace that does not exist',
};

interface NamespaceMark {
  /** The check and the namespace of the findings that it links to. Empty for any. */
  id: string;
  namespace: string;
  mark: Mark;
  text: string;
}

function offenceOf(id: string, namespace: string, mark: Mark): NamespaceMark {
  if (mark === 'error') return { id, namespace, mark, text: `Not evaluated by ${id}` };
  const fault = FAULTS[id] ?? `Fails ${id}`;
  return { id, namespace, mark, text: mark === 'failed' ? fault : `${fault} (${mark})` };
}

/** For each namespace, what is wrong with its tenancy or with the installs in it. */
function offencesByNamespace({ checks, operators }: Report): Map<string, NamespaceMark[]> {
  const offences = new Map<string, NamespaceMark[]>();
  const status = checks.find(({ id }) => id === INSTALL_STATUS);
  for (const { kind, namespace = '', name, failure } of operators) {
    if (!failure) continue;
    getOrCreate(offences, namespace, () => []).push({
      id: status?.id ?? '',
      // The findings on OLM v1's kinds have no namespace.
      namespace: status && kind !== CSV.kind ? '' : namespace,
      mark: 'failed',
      text: `OLM failed ${name}: ${failure}`,
    });
  }
  const failed = new Set(
    operators.flatMap(({ namespace, name, failure }) => (failure ? [`${namespace}/${name}`] : [])),
  );

  for (const check of checks.filter(({ id, suite }) => suite === 'tenancy' || id in FAULTS)) {
    for (const object of check.objects) {
      if (object.status === 'compliant' || !(object.kind === 'Namespace' || object.namespace)) continue;
      if (check.id === INSTALL_STATUS && failed.has(`${object.namespace}/${object.name}`)) continue;
      const own = getOrCreate(offences, namespaceOf(object), () => []);
      // A check lists its worst objects first.
      if (own.at(-1)?.id !== check.id) own.push(offenceOf(check.id, namespaceOf(object), markOfObject(object, check)));
    }
  }
  for (const own of offences.values()) own.sort(worstFirst);
  return offences;
}

const missingTargets = ({ checks }: Report): Set<string> =>
  new Set(
    checks
      .find(({ id }) => id === 'tenancy-targets-exist')
      ?.objects.flatMap(({ status, fields }) => (status === 'unknown' ? [] : (fields.missingNamespaces ?? []))),
  );

export function tenancyOf(report: Report): object | undefined {
  const { operators } = report;
  if (operators.length === 0) return undefined;
  const offences = offencesByNamespace(report);
  const missing = missingTargets(report);
  const box = (name = ''): { name: string; mark: Mark; offences: NamespaceMark[]; missing: boolean } => {
    const own = offences.get(name) ?? [];
    return { name, mark: own[0]?.mark ?? 'passed', offences: own, missing: missing.has(name) };
  };

  const installs = groupBy(operators, ({ namespace, installMode, targetNamespaces }) =>
    [namespace, installMode, ...targetNamespaces].join(' '),
  );
  const lanes = [...installs]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, together]) => {
      const [first] = together as [ReportedOperator];
      const home = box(first.namespace);
      const targets = first.targetNamespaces
        .map(box)
        .sort((a, b) => Number(b.missing) - Number(a.missing) || worstFirst(a, b));
      return {
        panel: panelOf(first),
        mark: home.mark,
        home: { ...home, operators: folded(unique(together.map(({ name }) => name)), FIRST_OPERATORS) },
        mode: first.installMode,
        isFailed: together.every(({ failure }) => failure),
        // The lane's own box has said what is wrong with that namespace.
        targets:
          targets.length > 0 &&
          folded(
            targets.map((target) => (target.name === home.name ? { ...target, own: true } : target)),
            FIRST_TARGETS,
          ),
      };
    })
    .sort(worstFirst);

  const lanesIn = groupBy(lanes, ({ panel }): string => panel);
  const drawn = new Set(operators.flatMap(({ namespace, targetNamespaces }) => [namespace, ...targetNamespaces]));
  const elsewhere = [...offences.keys()].filter((name) => !drawn.has(name)).sort();
  return {
    panels: Object.entries(PANELS).flatMap(([panel, texts]) => {
      const own = lanesIn.get(panel);
      return own ? [{ ...texts, lanes: folded(own, FIRST_LANES) }] : [];
    }),
    elsewhere: elsewhere.length > 0 && folded(elsewhere.map(box).sort(worstFirst), FIRST_LANES),
  };
}
