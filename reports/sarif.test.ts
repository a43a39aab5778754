import { rmSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { takeSnapshot } from '../index.ts';
import { digestPinned } from '../suites/images/index.ts';
import { deprecatedKeys, retiredDomain } from '../suites/labels/index.ts';
import { certifyFrozen } from '../test/support/checks.ts';
import { workspace } from '../test/support/command.ts';
import { cleanReport, HOSTILE, largeReport, mixedReport, reportOn, reportWithText } from '../test/support/reports.ts';
import { render } from './sarif.ts';

const textOf = (report) => [...render(report)].join('');
function runOf(report) {
  const { version, runs } = JSON.parse(textOf(report));
  expect([version, runs.length]).to.eql(['2.1.0', 1]);
  return runs[0];
}
const noticesOf = (run) => run.invocations[0].toolExecutionNotifications.map(({ message }) => message.text).join('\n');

function locationFor(location) {
  const report = reportOn(['fails'], ['fails-bad']);
  report.checks[0].objects[0].location = location;
  return runOf(report).results[0].locations[0];
}

describe('SARIF', () => {
  it('has empty results for a clean run', () => {
    expect(runOf(cleanReport())).to.deep.include({
      results: [],
      invocations: [{ executionSuccessful: true, toolExecutionNotifications: [] }],
    });
  });

  it('has a result for all that is wrong or unseen, the most important first', () => {
    const { results, tool } = runOf(mixedReport());
    const unseen = 'kube-certify/not-evaluated error';
    expect(results.map(({ ruleId, level }) => `${ruleId} ${level}`)).to.eql([
      'fails error',
      unseen,
      unseen,
      unseen,
      'advises warning',
      'waives note',
    ]);
    for (const { ruleId, ruleIndex } of results) expect(tool.driver.rules[ruleIndex].id).to.equal(ruleId);
    const fingerprints = results.map(({ partialFingerprints }) => partialFingerprints['kubeCertify/v1']);
    expect(new Set(fingerprints).size).to.equal(results.length);
    expect(fingerprints[0]).to.equal(mixedReport().checks[1].objects[0].fingerprint);
  });

  it('shows a waiver with its reason, also to a viewer that ignores suppressions', () => {
    const { suppressions, message } = runOf(mixedReport()).results.at(-1);
    expect(suppressions).to.eql([
      { kind: 'external', status: 'accepted', justification: 'The vendor fixes it in May.' },
    ]);
    expect(message.text).to.match(/^\(Waived until 2999-05-31/);
  });

  it('tells of a narrowed profile, uncovered checks and stale waivers', () => {
    for (const text of ['part of the profile', 'needs-exec', 'expired on 2020-01-01'])
      expect(noticesOf(runOf(mixedReport()))).to.include(text);
  });

  it('does not look clean when nothing was examined', () => {
    const { results, invocations } = runOf(reportOn(['skips'], []));
    expect(invocations[0].executionSuccessful).to.equal(true);
    expect(results.map(({ message }) => message.text)).to.eql(['Nothing was examined.']);
  });

  it('gives a live object a relative path, a line and a logical location', () => {
    expect(locationFor(undefined)).to.eql({
      physicalLocation: { artifactLocation: { uri: 'cluster/shop/Pod/fails-bad' }, region: { startLine: 1 } },
      logicalLocations: [{ name: 'fails-bad', fullyQualifiedName: 'Pod/shop/fails-bad', kind: 'resource' }],
    });
  });

  for (const [file, uri] of Object.entries({
    'my app/ü#1?.yaml': 'my%20app/%C3%BC%231%3F.yaml',
    'C:\\deploy\\web.yaml': 'C%3A/deploy/web.yaml',
    '/srv//web.yaml': 'srv/web.yaml',
    'http:web.yaml': 'http%3Aweb.yaml',
    '': 'input',
  })) {
    it(`writes the file "${file}" as ${uri}`, () => {
      expect(locationFor({ file, line: 7 }).physicalLocation).to.eql({
        artifactLocation: { uri },
        region: { startLine: 7 },
      });
    });
  }

  it("starts paths at the repository's root", () => {
    const report = reportOn(['fails'], ['fails-bad']);
    report.snapshot.source = { type: 'files', files: [], skipped: [], repositoryPrefix: 'apps/shop' };
    report.checks[0].objects[0].location = { file: '../base/web.yaml', line: 7 };
    expect(runOf(report).results[0].locations[0].physicalLocation.artifactLocation.uri).to.equal('apps/base/web.yaml');
  });

  it('has a result for each unseen object, and the verdict of each unit', () => {
    const report = cleanReport();
    const release = { kind: 'HelmRelease', name: 'shop', unit: 'prod', reason: 'Its chart is not in the input.' };
    report.units = [{ name: 'prod', kind: 'kustomization', verdict: 'incomplete' }];
    report.coverage.unseen = [
      { ...release, name: 'vendor', accepted: 'They certify it.', blocking: false },
      { ...release, blocking: true },
    ];
    const { results, properties } = runOf(report);
    expect(results.map(({ level, suppressions, properties }) => [level, suppressions.length, properties.unit])).to.eql([
      ['error', 0, 'prod'],
      ['note', 1, 'prod'],
    ]);
    expect(results[0].message.text).to.include('HelmRelease shop').and.include(release.reason);
    expect([properties.units, properties.coverage.unseen]).to.eql([report.units, 2]);
  });

  it('warns past the 5,000 results that GitHub keeps', () => {
    expect(noticesOf(runOf(largeReport(1, 5000)))).not.to.include('keeps only');
    expect(noticesOf(runOf(largeReport(1, 5001)))).to.include('keeps only 5000 of these 5001');
  });

  it("makes no link or placeholder of users' text", () => {
    const { text } = runOf(reportWithText(HOSTILE)).results[0].message;
    expect(text)
      .to.include('[a] (https://example.com)')
      .and.include('{{0}}')
      .and.not.match(/\p{Cc}|\p{Cs}/u);
  });

  it('stops at 25,000 results and says so', () => {
    const report = largeReport(3, 10_000);
    report.checks[0].mandatory = false;
    const run = runOf(report);
    expect([run.results.length, run.properties.omittedResults]).to.eql([25_000, 5000]);
    expect(run.results.filter(({ level }) => level === 'error')).to.have.length(20_000);
    expect(noticesOf(run)).to.include('Only 25000 of 30000');
    expect(gzipSync(textOf(report)).length).to.be.below(10_000_000);
  });
});

describe("SARIF's fixes", () => {
  const [OLD, NEW] = ['old.example.com/a: b', 'new.example.com/a: b'];
  const [BETA, OS] = ['beta.kubernetes.io/os', 'kubernetes.io/os'];
  const config = { labels: { retiredDomains: [{ from: 'old.example.com', to: 'new.example.com' }] } };

  function applied(before, { artifactChanges: [{ replacements }] }) {
    const offsetOf = (line, column) => [...before.split('\n', line - 1), ''].join('\n').length + column - 1;
    return replacements.reduceRight(
      (result, { deletedRegion: { startLine, startColumn, endLine, endColumn }, insertedContent }) =>
        result.slice(0, offsetOf(startLine, startColumn)) +
        insertedContent.text +
        result.slice(offsetOf(endLine, endColumn)),
      before,
    );
  }

  /** The file is gone by the time that the report is rendered. */
  async function textsAfterFixes(before) {
    const file = workspace().write('web.yaml', before);
    const snapshot = await takeSnapshot({ from: [file] });
    rmSync(file);
    const report = certifyFrozen([deprecatedKeys, retiredDomain, digestPinned], snapshot, config);
    expect(JSON.stringify([snapshot, report])).not.to.include('hunter2');
    return runOf(report).results.map(({ fixes = [] }) => fixes.map((fix) => applied(before, fix)));
  }

  it('are the edits that need no registry', async () => {
    const text = (labels, os) =>
      `# é😀\r\n---\r\napiVersion: v1\r\nkind: Pod\r\nmetadata: {name: web, labels: {${labels}}}\r\nspec:\r\n  nodeSelector: {${os}: linux}\r\n  containers: [{name: main, image: web:1}]\r\n`;
    expect(await textsAfterFixes(text(OLD, BETA))).to.eql([
      [text(OLD, OS)],
      [text(NEW, BETA), text(`${OLD}, ${NEW}`, BETA)],
      [],
    ]);
  });

  it('fit around the comments and credentials that the report does not hold', async () => {
    const text = (labels) =>
      `apiVersion: v1\nkind: Secret\nstringData:\n  a: |\n    hunter2\n\n    b: hunter2\nmetadata:\n  name: web # hunter2\n  labels:\n    ${labels}\ntype: Opaque\n`;
    const before = text(`${OLD} # hunter2`);
    expect(await textsAfterFixes(before)).to.eql([[text(`${NEW} # hunter2`), text(`${OLD} # hunter2\n    ${NEW}`)]]);
  });

  it('are left out where a credential stands before the edit on its line', async () => {
    const item = (name, more) =>
      `- {apiVersion: v1, kind: ConfigMap, ${more}metadata: {name: ${name}, labels: {${OLD}}}}\n`;
    const before = `apiVersion: v1\nkind: List\nitems:\n${item('a', 'data: {password: hunter2}, ')}${item('b', '')}`;
    expect((await textsAfterFixes(before)).map(({ length }) => length)).to.eql([0, 2]);
  });
});
