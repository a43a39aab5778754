// policy-report.yaml: PolicyReports and a ClusterPolicyReport of wgpolicyk8s.io/v1alpha2, ready for kubectl apply.
import { dump } from 'js-yaml';
import { dnsLabelFault } from '../lib/kubernetes/labels/label-syntax.ts';
import type { CheckReport, Report, ReportObject } from '../lib/report/report.ts';
import { compareText, groupBy } from '../lib/support/collections.ts';
import { shortened } from '../lib/support/text.ts';
import { waiverText } from './caveats.ts';
import { type Notice, NOTICE_ID, noticesOf } from './notices.ts';
import { locationOf, oneLine } from './wording.ts';

const SOURCE = 'kube-certify';
const LONGEST_MESSAGE = 1000;
// kubectl apply copies an object into an annotation, which takes 256 KiB.
const MOST_BYTES = 200_000;
const OUTCOMES = ['pass', 'fail', 'warn', 'error', 'skip'] as const;

interface PolicyResult {
  policy: string;
  result: (typeof OUTCOMES)[number];
  message: string;
  category?: string;
  severity?: string;
  scored?: boolean;
  resources?: Pick<ReportObject, 'apiVersion' | 'kind' | 'namespace' | 'name'>[];
  properties: Record<string, string | undefined>;
}

const messageOf = (...texts: (string | undefined)[]): string =>
  oneLine(shortened(texts.filter(Boolean).join(' '), LONGEST_MESSAGE));

function resultOf({ id, suite, mandatory }: CheckReport, object: ReportObject): PolicyResult {
  const { status, apiVersion, kind, namespace, name, container, path, unit, reason, fingerprint } = object;
  const outcomes = {
    compliant: 'pass',
    'non-compliant': mandatory ? 'fail' : 'warn',
    unknown: 'error',
    waived: 'skip',
  } as const;
  return {
    policy: id,
    result: outcomes[status],
    message: messageOf(reason, waiverText(object)),
    category: suite,
    severity: mandatory ? 'high' : 'low',
    scored: mandatory,
    resources: [{ apiVersion, kind, namespace, name }],
    properties: { container, field: path, unit, file: locationOf(object), fingerprint },
  };
}

const resultOfNotice = (notice: Notice): PolicyResult => ({
  policy: NOTICE_ID,
  result: notice.accepted === undefined ? 'error' : 'skip',
  message: messageOf(notice.text),
  properties: { unit: notice.unit, file: locationOf(notice) },
});

/** A report cannot stand in a namespace whose name no cluster takes. */
function homeOf({ resources }: PolicyResult): string | undefined {
  const namespace = resources?.[0]?.namespace;
  return namespace && !dnsLabelFault(namespace) ? namespace : undefined;
}

function inParts(results: PolicyResult[]): PolicyResult[][] {
  const parts: PolicyResult[][] = [[]];
  let bytes = 0;
  for (const result of results) {
    const size = Buffer.byteLength(JSON.stringify(result));
    if ((bytes += size) > MOST_BYTES) {
      parts.push([]);
      bytes = size;
    }
    parts.at(-1)?.push(result);
  }
  return parts;
}

export function* render(report: Report): Generator<string> {
  const { checks, verdict, snapshot } = report;
  const all = [
    ...noticesOf(report).map(resultOfNotice),
    ...checks.flatMap((check) => check.objects.map((object) => resultOf(check, object))),
  ];
  // The cluster's report carries the verdict, so it is there even without a result.
  const byHome = new Map([[undefined, []], ...groupBy(all, homeOf)]);
  const timestamp = { seconds: Math.floor(Date.parse(snapshot.takenAt) / 1000), nanos: 0 };

  for (const [namespace, own] of [...byHome].sort(([a], [b]) => compareText(a, b))) {
    for (const [index, results] of inParts(own).entries()) {
      const document = {
        apiVersion: 'wgpolicyk8s.io/v1alpha2',
        kind: namespace ? 'PolicyReport' : 'ClusterPolicyReport',
        metadata: {
          name: index === 0 ? SOURCE : `${SOURCE}-${index + 1}`,
          namespace,
          labels: { 'app.kubernetes.io/managed-by': SOURCE },
          annotations: { 'kube-certify/verdict': verdict, 'kube-certify/snapshot': snapshot.digest },
        },
        summary: Object.fromEntries(
          OUTCOMES.map((word) => [word, results.filter(({ result }) => result === word).length]),
        ),
        results: results.map((result) => ({ source: SOURCE, ...result, timestamp })),
      };
      // Quoted, since Kubernetes reads a name such as "no" or "1e3" as no text.
      yield `---\n${dump(document, { forceQuotes: true, noRefs: true, skipInvalid: true, lineWidth: -1 })}`;
    }
  }
}
