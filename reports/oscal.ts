// assessment-results.json: OSCAL 1.1 assessment results. Checks and controls are findings, and objects are observations.
import { hash } from 'node:crypto';
import type { CheckReport, FrameworkReport, Report, ReportObject } from '../lib/report/report.ts';
import { attestationText, waiverText } from './caveats.ts';
import { type ControlReport, CONTROL_LABELS, countsText } from './controls.ts';
import { NOTICE_ID, noticesOf } from './notices.ts';
import {
  locationOf,
  oneLine,
  scopeOf,
  selectionOf,
  sourceOf,
  subjectOf,
  VERDICT_TITLES,
  verdictReason,
} from './wording.ts';

const NAMESPACE = 'urn:kube-certify';

/** What OSCAL calls the status of an objective. Without one, nothing was concluded and there is no finding. */
const STATES: Partial<Record<ControlReport['status'] | CheckReport['status'], { state: string; reason: string }>> = {
  passed: { state: 'satisfied', reason: 'pass' },
  attested: { state: 'satisfied', reason: 'other' },
  failed: { state: 'not-satisfied', reason: 'fail' },
  waived: { state: 'not-satisfied', reason: 'other' },
  error: { state: 'not-satisfied', reason: 'other' },
};

/** OSCAL's texts are Markdown. */
const text = (...parts: (string | undefined)[]): string =>
  oneLine(parts.filter(Boolean).join(' ')).replace(/[\\`*_[\]<>&{}~^"!#|]/g, '\\$&');

/** An id starts with a letter, which those of CIS do not. */
const token = (id: string): string => id.replace(/[^\w.-]/g, '_').replace(/^(?![A-Za-z_])/, '_');

/** OSCAL allows no empty list. */
const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

const props = (values: Record<string, string | undefined>): object[] | undefined =>
  unlessEmpty(
    Object.entries(values).flatMap(([name, given = '']) => {
      const value = oneLine(given);
      return value ? { name, ns: NAMESPACE, value } : [];
    }),
  );

const controlId = (framework: FrameworkReport, { id }: ControlReport): string => token(`${framework.id}-${id}`);

const isNoPass = ({ status }: ReportObject): boolean => status !== 'compliant';

class Assessment {
  private readonly seed: string;

  constructor(private readonly report: Report) {
    this.seed = hash('sha256', JSON.stringify([report.snapshot.digest, report.selection, report.config]));
  }

  /** In the form of a name-based UUID, so that one report always gives one file. */
  uuid(...names: string[]): string {
    const digits = hash('sha1', JSON.stringify([this.seed, ...names]));
    return digits.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-5$3-8$4-$5');
  }

  *observations(): Generator<object> {
    const common = { methods: ['TEST'], collected: this.report.snapshot.takenAt };
    for (const { id, objects } of this.report.checks) {
      for (const object of objects.filter(isNoPass)) {
        const { status, kind, namespace, name, container, path, unit, fingerprint } = object;
        yield {
          uuid: this.uuid('observation', id, fingerprint),
          title: text(subjectOf(object)),
          description: text(object.reason, waiverText(object)),
          props: props({
            check: id,
            status,
            kind,
            namespace,
            name,
            container,
            field: path,
            unit,
            file: locationOf(object),
          }),
          ...common,
        };
      }
    }
    for (const [index, notice] of noticesOf(this.report).entries()) {
      const own = props({ check: NOTICE_ID, unit: notice.unit, file: locationOf(notice) });
      yield { uuid: this.uuid('notice', String(index)), description: text(notice.text), props: own, ...common };
    }
  }

  *findings(): Generator<object> {
    const { checks, frameworks = [] } = this.report;
    for (const framework of frameworks) {
      for (const control of framework.controls) {
        const description = text(`${CONTROL_LABELS[control.status]}.`, attestationText(control), control.note);
        const own = checks.filter(({ id }) => control.checks.includes(id));
        const head = {
          uuid: this.uuid('control', framework.id, control.id),
          title: text(framework.id, control.id, control.title),
          description,
        };
        yield* this.finding(head, controlId(framework, control), control.status, own);
      }
    }
    for (const check of checks) {
      const head = {
        uuid: this.uuid('check', check.id),
        title: text(check.id),
        description: text(check.description, `${countsText(check)}.`, check.reason),
        props: props({ level: check.mandatory ? 'mandatory' : 'advisory' }),
      };
      yield* this.finding(
        head,
        token(check.id),
        check.status === 'passed' && check.counts.waived > 0 ? 'waived' : check.status,
        [check],
      );
    }
  }

  private finding(head: object, target: string, status: keyof typeof STATES, checks: CheckReport[]): object[] {
    if (!STATES[status]) return [];
    const related = checks.flatMap(({ id, objects }) =>
      objects
        .filter(isNoPass)
        .map(({ fingerprint }) => ({ 'observation-uuid': this.uuid('observation', id, fingerprint) })),
    );
    return [
      {
        ...head,
        target: { type: 'objective-id', 'target-id': target, status: STATES[status] },
        'related-observations': unlessEmpty(related),
      },
    ];
  }
}

function reviewedControls({ frameworks = [] }: Report): object {
  const selections = frameworks.map((framework) => {
    const having = (isConcluded: boolean): object[] | undefined =>
      unlessEmpty(
        framework.controls
          .filter(({ status }) => Boolean(STATES[status]) === isConcluded)
          .map((control) => ({ 'control-id': controlId(framework, control) })),
      );
    return {
      description: text(framework.title, framework.notice),
      'include-controls': having(true),
      'exclude-controls': having(false),
    };
  });
  return {
    'control-selections': unlessEmpty(selections) ?? [
      { description: 'The run named no framework, so its findings are those of its checks.' },
    ],
  };
}

function* listUnlessEmpty(key: string, items: Iterable<object>): Generator<string> {
  let isOpen = false;
  for (const item of items) {
    yield `${isOpen ? ',' : `,\n"${key}":[`}\n${JSON.stringify(item)}`;
    isOpen = true;
  }
  if (isOpen) yield ']';
}

export function* render(report: Report): Generator<string> {
  const { tool, snapshot, verdict } = report;
  const assessment = new Assessment(report);
  const plan = assessment.uuid('plan');
  const subject = `${sourceOf(report)}; ${scopeOf(report)}; ${selectionOf(report)}`;
  const head = {
    uuid: assessment.uuid('document'),
    metadata: {
      title: `Results of ${tool.name}`,
      'last-modified': snapshot.takenAt,
      version: tool.version,
      'oscal-version': '1.1.1',
    },
    'import-ap': { href: `#${plan}` },
    'back-matter': {
      resources: [{ uuid: plan, title: 'The scope and the selection of the run', description: text(subject) }],
    },
  };
  const result = {
    uuid: assessment.uuid('result'),
    title: VERDICT_TITLES[verdict],
    description: text(verdictReason(report), `It is about ${subject}.`),
    start: snapshot.takenAt,
    props: props({ verdict, snapshot: snapshot.digest }),
    'reviewed-controls': reviewedControls(report),
  };
  const opened = (value: object): string => JSON.stringify(value).slice(0, -1);
  yield `{"assessment-results":${opened(head)},\n"results":[${opened(result)}`;
  yield* listUnlessEmpty('observations', assessment.observations());
  yield* listUnlessEmpty('findings', assessment.findings());
  yield '}]}}\n';
}
