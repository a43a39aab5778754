import { expect } from 'chai';
import { cleanReport, HOSTILE, mixedReport, reportWithText } from '../test/support/reports.ts';
import { render } from './gitlab.ts';

const entriesOf = (report) => JSON.parse([...render(report)].join(''));

describe("GitLab's report", () => {
  it('is empty for a clean run', () => expect(entriesOf(cleanReport())).to.eql([]));

  it('has each finding that is not waived, and all that was not evaluated, under a fingerprint of its own', () => {
    const entries = entriesOf(mixedReport());
    expect(entries.map((entry) => `${entry.check_name} ${entry.severity}`)).to.eql([
      'fails critical',
      'advises minor',
      ...Array(3).fill('kube-certify/not-evaluated critical'),
    ]);
    expect(new Set(entries.map(({ fingerprint }) => fingerprint)).size).to.equal(entries.length);
  });

  it("names files from the repository's root, and gives an object of a cluster a path too", () => {
    const report = mixedReport();
    report.snapshot.source.repositoryPrefix = 'deploy';
    delete report.checks[2].objects[0].location;
    expect(entriesOf(report).map(({ location }) => `${location.path}:${location.lines.begin}`))
      .to.include('deploy/x.yaml:3')
      .and.include('cluster/shop/Pod/advises-bad:1');
  });

  it("keeps users' text on one line, without control characters", () => {
    for (const { description } of entriesOf(reportWithText(HOSTILE))) expect(description).not.to.match(/\p{Cc}/u);
  });
});
