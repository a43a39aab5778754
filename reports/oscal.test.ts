import { expect } from 'chai';
import { marked } from 'marked';
import { cleanReport, HOSTILE, mixedReport, reportWithText } from '../test/support/reports.ts';
import { frameworkReport } from '../test/support/sample-report.ts';
import { render } from './oscal.ts';

const textOf = (report) => [...render(report)].join('');
const resultOf = (report) => JSON.parse(textOf(report))['assessment-results'].results[0];
const statesOf = ({ findings }) =>
  Object.fromEntries(
    findings.map(({ target }) => [target['target-id'], `${target.status.state} ${target.status.reason}`]),
  );

describe('assessment-results.json', () => {
  it('calls only a pass satisfied, and concludes nothing of a skipped check', () => {
    expect(statesOf(resultOf(mixedReport()))).to.eql({
      passes: 'satisfied pass',
      fails: 'not-satisfied fail',
      advises: 'not-satisfied fail',
      errs: 'not-satisfied other',
      waives: 'not-satisfied other',
    });
  });

  it('has a finding for each control with a result, and excludes the others', () => {
    const report = frameworkReport();
    const [{ id: framework, controls }] = report.frameworks;
    const result = resultOf(report);
    const idsWith = (...statuses) =>
      controls.filter(({ status }) => statuses.includes(status)).map(({ id }) => `${framework}-${id}`);
    const excluded = result['reviewed-controls']['control-selections'][0]['exclude-controls'];
    expect(excluded.map((control) => control['control-id'])).to.eql(
      idsWith('manual', 'not-assessed', 'not-applicable'),
    );
    expect(idsWith('failed').map((id) => statesOf(result)[id])).to.eql(['not-satisfied fail']);
  });

  it('refers only to observations that it has, and gives each thing one UUID', () => {
    const { observations, findings } = resultOf(mixedReport());
    const related = findings.flatMap((finding) => finding['related-observations'] ?? []);
    expect(observations.map(({ uuid }) => uuid)).to.include.members(related.map((each) => each['observation-uuid']));
    const uuids = textOf(mixedReport()).match(/"uuid":"[\da-f]{8}-[\da-f]{4}-5[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}"/g);
    expect(new Set(uuids).size).to.equal(observations.length + findings.length + 3);
  });

  it('has no empty list, which OSCAL forbids', () => expect(textOf(cleanReport())).not.to.match(/\[\s*\]/));

  it("keeps users' text as text in Markdown", () => {
    for (const { description } of resultOf(reportWithText(HOSTILE)).observations)
      expect(marked.parse(description, { gfm: false })).to.match(/^<p>[^<]*<\/p>\n$/);
  });
});
