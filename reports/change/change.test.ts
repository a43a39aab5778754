import { expect } from 'chai';
import { marked } from 'marked';
import picocolors from 'picocolors';
import { parseConfig } from '../../lib/config/load.ts';
import { certifySnapshot } from '../../lib/evaluate/certify.ts';
import { planChecks } from '../../lib/evaluate/plan.ts';
import { withEarlier } from '../../lib/snapshot/earlier.ts';
import { watchingHiddenValues } from '../../lib/snapshot/hidden-values.ts';
import { snapshotOfManifests } from '../../lib/sources/files/assemble.ts';
import { readManifest } from '../../lib/sources/files/manifest.ts';
import { checks } from '../../suites/index.ts';
import { accessibilityFaults, PHONE, reportFile, sidewaysScroll, useBrowser } from '../../test/support/browser.ts';
import { documents } from '../../test/support/checks.ts';
import { deployment, object } from '../../test/support/objects.ts';
import { render } from '../markdown.ts';
import { renderChange } from './terminal.ts';

const SINCE = {
  ref: 'main',
  commit: 'ab'.repeat(20),
  changedFiles: [],
  changedFromRoot: [],
  touchedUnits: [],
  touchedInstallers: [],
  skippedUnits: [],
};

/** Each state has the objects of each unit. */
function reportOn(before, after, provenance = { since: SINCE }) {
  const read = (units) =>
    snapshotOfManifests(
      Object.entries(units).map(([name, objects]) => ({
        ...readManifest(documents(objects), 'base.yaml'),
        unit: { name, kind: 'kustomization' },
      })),
      [],
    );
  const config = parseConfig({});
  const snapshot = watchingHiddenValues(() => withEarlier(read(after), read(before), provenance));
  return certifySnapshot(snapshot, { catalog: checks, config, plan: planChecks(checks, config) });
}

const markdownOf = (report) => render(report).join('');
const terminalOf = (report) => renderChange(report, report.change, [], picocolors.createColors(false));

const RBAC = 'rbac.authorization.k8s.io/v1';
const web = (container = {}) => deployment('web', {}, { image: 'reg.example/web:1', ...container });
const BEFORE = [
  web({ args: ['one\ntwo\nthree\nfour\nfive'] }),
  object('v1', 'PersistentVolumeClaim', 'data', { spec: {} }),
];
const AFTER = [
  web({ args: ['one\ntwo\nthree\nfour\nsix'], securityContext: { privileged: true } }),
  object(RBAC, 'RoleBinding', 'web', {
    roleRef: { kind: 'Role', name: 'all' },
    subjects: [{ kind: 'Group', name: 'staff' }],
  }),
];
const harmful = (provenance?) =>
  reportOn({ prod: BEFORE, staging: BEFORE }, { prod: AFTER, staging: AFTER }, provenance);

describe('the comment on a change', () => {
  it('has the verdict, new findings, removals and rights before the diffs, and no old finding', () => {
    const text = markdownOf(harmful());
    expect(text.match(/^#+ .*/gm).filter((title) => !title.includes('advisory'))).to.eql([
      '## ❌ kube-certify: change not certified',
      '### New: `pod-security-baseline` (1 finding)',
      '### Removed',
      '### Widened rights',
      '### What changes',
    ]);
    expect(text).to.include('**Data loss**').and.not.include('images-digest-pinned');
  });

  it('has one diff for units that change alike, with only the nearby lines of a script', () => {
    const text = markdownOf(harmful());
    expect(text).to.include('<code>prod and staging</code>: 1 added, 1 modified, 1 removed in each');
    expect(text).to.include('  spec.template.spec.containers[main].args[0]:\n    three\n    four\n-   five\n+   six\n');
  });

  it('keeps names and values text', () => {
    const hostile = '</code></summary><img src=x> @team\n```\n# Title\u001b[2J';
    const report = reportOn({ [hostile]: [web()] }, { [hostile]: [web({ args: [hostile, '```'] })] });
    expect(marked.parse(markdownOf(report))).not.to.match(/<img|<h1/);
    expect(markdownOf(report) + terminalOf(report)).not.to.include('\u001b');
  });

  it("fits GitHub's limit, and keeps its findings", () => {
    const units = (container) =>
      Object.fromEntries(Array.from({ length: 80 }, (_, index) => [`site-${index}`, [web(container(index))]]));
    const large = (index) => ({
      args: Array.from({ length: 40 }, (_, line) => `--${index}-${line}-${'x'.repeat(200)}`),
      securityContext: { privileged: true },
    });
    const text = markdownOf(
      reportOn(
        units(() => ({})),
        units(large),
      ),
    );
    expect(text.length).to.be.below(65_536);
    expect(text)
      .to.include('pod-security-baseline')
      .and.match(/and \d+ more diffs/);
  });

  it('is a part of the whole report under --against', () => {
    const text = markdownOf(harmful({ against: 'old' }));
    expect(text).to.match(/^## kube-certify: Not certified.*### What changes.*### Failed: `images-digest-pinned`/s);
  });
});

describe('a change in a terminal', () => {
  it('starts with what changes, and ends with what is newly wrong and the verdict', () => {
    expect(terminalOf(harmful())).to.match(
      /^CHANGE prod and staging .*\nRIGHTS .*\nDATA LOSS .*\nFAIL pod-security-baseline .*\nCHANGE NOT CERTIFIED: /s,
    );
  });
});

describe('the page of a change', () => {
  const open = useBrowser();

  it('leads with the change, is accessible and fits a phone', async () => {
    const page = await open(reportFile(harmful()), PHONE);
    const titles = await page.locator('main :is(h1, h2)').allTextContents();
    expect(titles.slice(0, 4)).to.eql([
      'Change not certified',
      'What is newly wrong',
      'What changes',
      'All that was judged',
    ]);
    expect(await page.locator('.diff .added').allTextContents()).to.include('+   privileged: true');
    expect([await accessibilityFaults(page), await sidewaysScroll(page)]).to.eql([[], 0]);
  });
});
