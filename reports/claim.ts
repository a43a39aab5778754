// claim.json in certsuite's format v0.5.0. Its decoder refuses unknown keys everywhere but in configurations and nodes.
import type { CheckReport, Report, ReportObject } from '../lib/report/report.ts';
import { plural } from '../lib/support/text.ts';
import { locationOf } from './wording.ts';

type TestIdentity = Pick<CheckReport, 'id' | 'suite' | 'tags' | 'mandatoryIn'>;

const SCENARIOS = { Extended: 'extended', FarEdge: 'far-edge', NonTelco: 'non-telco', Telco: 'telco' };

/** The object type and the key of its name, where certsuite's are not "Kind" and "Kind Name". */
const OBJECT_TYPES = new Map([
  ['CatalogSource', ['Catalog Source', 'Name']],
  ['ClusterOperator', ['Cluster Operator', 'Name']],
  ['ClusterServiceVersion', ['Operator', 'Name']],
  ['CustomResourceDefinition', ['Custom Resource Definition', 'Custom Resource Definition Name']],
  ['Namespace', ['Namespace', 'Namespace']],
  ['Node', ['Node', 'Name']],
  ['Role', ['Role', 'Name']],
]);

function claimObject(object: ReportObject): object {
  const { status, kind, container } = object;
  const [type, nameKey] = OBJECT_TYPES.get(kind) ?? [kind, `${kind} Name`];
  const fields = [
    [status === 'compliant' ? 'Reason For Compliance' : 'Reason For Non Compliance', object.reason || status],
    ['Namespace', object.namespace],
    [nameKey, object.name],
    ['Container Name', container],
    ['Field', object.path],
    ['File', locationOf(object)],
    ['Waiver', object.waiver?.reason],
    ['Waiver Owner', object.waiver?.owner],
    ['Waiver Ticket', object.waiver?.ticket],
    ...Object.entries(object.fields).map(([key, values]) => [key, values.join(', ')]),
  ].filter(([, value]) => value);
  return {
    ObjectType: container ? 'Container' : type,
    ObjectFieldsKeys: fields.map(([key]) => key),
    ObjectFieldsValues: fields.map(([, value]) => value),
  };
}

function* objectList(objects: ReportObject[]): Generator<string> {
  for (const [index, object] of objects.entries())
    yield `${index > 0 ? ',' : '['}${JSON.stringify(claimObject(object))}`;
  yield objects.length > 0 ? ']' : 'null';
}

/** The JSON that a claim keeps inside a string. An object that could not be judged belongs in neither list. */
function* checkDetails(objects: ReportObject[]): Generator<string> {
  if (objects.every(({ status }) => status === 'unknown')) return;
  yield '{"CompliantObjectsOut":';
  yield* objectList(objects.filter(({ status }) => status === 'compliant'));
  yield ',"NonCompliantObjectsOut":';
  yield* objectList(objects.filter(({ status }) => status === 'non-compliant' || status === 'waived'));
  yield '}';
}

/** What the format has no field for. */
function notesOn({ status, reason, counts, objects, certsuite }: CheckReport): string {
  const listed = objects.filter((object) => object.status === 'compliant').length;
  return [
    certsuite?.partial && `Decided in part. ${certsuite.partial}`,
    status === 'failed' && reason,
    counts.waived > 0 && `The config waives ${plural(counts.waived, 'finding')}, but a claim knows no waivers.`,
    listed < counts.compliant && `${listed} of ${counts.compliant} compliant objects are listed.`,
  ]
    .filter(Boolean)
    .join('\n');
}

interface ClaimOutcome extends Pick<CheckReport, 'description' | 'remediation' | 'objects'> {
  state: CheckReport['status'];
  skipReason: string;
  notes: string;
}

function outcomeOf(check: CheckReport): ClaimOutcome {
  // certsuite would fail it, so a waiver must not turn it into a pass.
  const state = check.status === 'passed' && check.counts.waived > 0 ? 'failed' : check.status;
  return { ...check, state, skipReason: state === 'failed' ? '' : (check.reason ?? ''), notes: notesOn(check) };
}

const notCoveredOutcome = (needs: string): ClaimOutcome => ({
  state: 'skipped',
  skipReason: `Not covered by kube-certify: it needs ${needs}.`,
  notes: '',
  description: '',
  remediation: '',
  objects: [],
});

function* result(
  { id, suite, tags, mandatoryIn }: TestIdentity,
  outcome: ClaimOutcome,
  time: string,
): Generator<string> {
  const fields = {
    testID: { id, suite, tags: tags.filter((tag) => tag !== 'certsuite').join(',') },
    state: outcome.state,
    skipReason: outcome.skipReason,
    startTime: time,
    endTime: time,
    duration: 0,
    capturedTestOutput: outcome.notes,
    failureLocation: '',
    failureLineContent: '',
    categoryClassification: Object.fromEntries(
      Object.entries(SCENARIOS).map(([name, profile]) => [
        name,
        mandatoryIn.includes(profile) ? 'Mandatory' : 'Optional',
      ]),
    ),
    catalogInfo: {
      description: outcome.description,
      remediation: outcome.remediation,
      exceptionProcess: '',
      bestPracticeReference: '',
    },
  };
  yield `${JSON.stringify(id)}: ${JSON.stringify(fields).slice(0, -1)},"checkDetails":"`;
  for (const piece of checkDetails(outcome.objects)) yield JSON.stringify(piece).slice(1, -1);
  yield '"}';
}

export function* render(report: Report): Generator<string> {
  const { tool, verdict, selection, problems } = report;
  const { takenAt, digest, source } = report.snapshot;
  const sections = {
    metadata: { startTime: takenAt, endTime: takenAt },
    versions: {
      certSuite: `${tool.name} ${tool.version}`,
      claimFormat: 'v0.5.0',
      k8s: source.type === 'cluster' ? source.serverVersion : undefined,
    },
    configurations: {
      Config: report.config,
      testOperators: report.operators.map(({ name, namespace = '', version = '' }) => ({ name, namespace, version })),
      kubeCertify: {
        notice: "Written by kube-certify, not by certsuite. It is not Red Hat's certification.",
        verdict,
        selection,
        snapshot: digest,
        problems,
      },
    },
    nodes: {},
  };
  yield '{"claim": {\n';
  for (const [name, section] of Object.entries(sections)) yield `  "${name}": ${JSON.stringify(section)},\n`;
  yield '  "results": {';
  const outcomes = new Map<TestIdentity, ClaimOutcome>([
    ...report.checks.map((check) => [check, outcomeOf(check)] as const),
    ...(report.notCovered ?? []).map((check) => [check, notCoveredOutcome(check.needs)] as const),
  ]);
  for (const [index, [check, outcome]] of [...outcomes].entries()) {
    yield `${index > 0 ? ',' : ''}\n    `;
    yield* result(check, outcome, takenAt);
  }
  yield '\n  }\n}}\n';
}
