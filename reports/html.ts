// report.html. It is complete without its script but for filters and long lists, which the script draws from the data.
import type { Report } from '../lib/report/report.ts';
import { unique, uniqueSorted } from '../lib/support/collections.ts';
import { changeViewOf } from './change/html.ts';
import { frameworksOf } from './html/frameworks.ts';
import { groupsView, summaryOf } from './html/listing.ts';
import { overviewOf } from './html/overview.ts';
import { renderPage } from './html/page.ts';
import { pageChecksOf } from './html/page-checks.ts';
import { groupResults, namespaceOf, type PageData } from './html/results.ts';
import { sectionsOf } from './html/sections.ts';
import { tenancyOf } from './html/tenancy.ts';
import { unitOptionsOf } from './html/unit-options.ts';
import { MARKS } from './marks.ts';
import { sourceOf } from './wording.ts';

const OBJECTS_PER_ELEMENT = 500;
const STATUSES = ['failed', 'error', 'waived', 'skipped', 'passed'] as const;

function* dataOf(checks: ReturnType<typeof pageChecksOf>): Generator<PageData> {
  for (const { objects, ...check } of checks) {
    yield { ...check, objects: [] };
    for (let start = 0; start < objects.length; start += OBJECTS_PER_ELEMENT)
      yield objects
        .slice(start, start + OBJECTS_PER_ELEMENT)
        .map((object) => ({ ...object, fingerprint: undefined, values: undefined }));
  }
}

export function render(report: Report): Iterable<string> {
  const { units = [], snapshot, tool, config } = report;
  const checks = pageChecksOf(report);
  const groups = groupResults(checks);
  const objects = checks.flatMap((check) => check.objects);
  const view = {
    ...overviewOf(report),
    ...sectionsOf(report),
    ...changeViewOf(report),
    subject: sourceOf(report),
    statuses: STATUSES.map((status) => ({ status, label: MARKS[status].label })),
    suites: unique(checks.map(({ suite }) => suite)),
    namespaces: uniqueSorted(objects.map(namespaceOf)),
    unitOptions: units.length > 0 && unitOptionsOf(report),
    summary: summaryOf(groups),
    listing: groupsView(groups),
    frameworks: frameworksOf({ ...report, checks }),
    tenancy: tenancyOf(report),
    source: snapshot.source,
    config: JSON.stringify(config, null, 2),
    tool,
  };
  return renderPage('report', view, dataOf(checks));
}
