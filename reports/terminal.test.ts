import { stripVTControlCharacters } from 'node:util';
import { expect } from 'chai';
import picocolors from 'picocolors';
import {
  checkReport,
  COVERAGE_SENTENCE,
  everyStatus,
  frameworkReport,
  reportOf,
  repositoryReport,
  result,
  times,
} from '../test/support/sample-report.ts';
import { renderSummary } from './terminal.ts';

const plain = picocolors.createColors(false);

describe('the terminal summary', () => {
  it('gives each finding its object, reason, place and remedy, with mandatory failures nearest the verdict', () => {
    const text = renderSummary(everyStatus(), [], plain);
    expect(text).to.contain(
      [
        'FAIL images-broken (mandatory, 1 finding)',
        '  Deployment shop/web, container main',
        '    The object web is non-compliant.',
        '    deploy/web.yaml:23  spec.template.spec.containers[0].image',
        '  Remedy: Edit `images-broken`.',
      ].join('\n'),
    );
    expect(text.match(/^[A-Z][A-Z ]+[A-Z]\b/gm)).to.eql([
      'WARN',
      'FAIL',
      'NOT EVALUATED',
      'ERROR',
      'NOTE',
      'NOT COVERED',
      'DECIDED IN PART',
      'NOT CERTIFIED',
    ]);
  });

  it('counts only a pass as a pass, and ends with the verdict and the reports', () => {
    expect(renderSummary(everyStatus(), ['out/report.json'], plain).split('\n').slice(-6)).to.eql([
      'Read 1 object from objects.yaml; all namespaces; profile telco, narrowed to !lifecycle.',
      'Judged 1 object (1 workload); nothing is unseen.',
      'Checks: 1 failed, 1 failed (advisory), 1 not evaluated, 1 waived, 1 skipped, 1 passed in part, 1 passed; 1 finding waived.',
      'NOT CERTIFIED: 1 mandatory check failed.',
      'Reports: out/report.json',
      '',
    ]);
  });

  it('ends with the coverage, the units and what fix can repair', () => {
    const text = renderSummary(repositoryReport(), [], plain);
    expect(text.split('\n').slice(-7, -1)).to.eql([
      'Read 1 object from apps and infra (2 files); all namespaces; profile default.',
      COVERAGE_SENTENCE,
      'Units: 1 not certified, 1 incomplete, 1 certified.',
      'Checks: 2 failed, 1 waived; 1 finding waived.',
      '`kube-certify fix --registries` can repair 1 of 2 findings. It holds back an edit that would harm an overlay.',
      'NOT CERTIFIED: 2 mandatory checks failed.',
    ]);
    expect(text)
      .to.contain('UNSEEN HelmRelease apps/cache, in infra  infra/b.yaml:7\n  Its chart is not in the input.')
      .and.contain('Accepted with no expiry: The vendor certifies it.')
      .and.contain('  not certified  apps/prod (kustomization, 2 mandatory findings)');
  });

  it('gives why a failed check saw only a part beside its findings, and no more than a mark in the short form', () => {
    const reason = 'Pod web is torn.';
    const report = reportOf(
      times(30, (index) =>
        checkReport(`images-${index}`, 'failed', [result('non-compliant', 'shop', 'web')], { reason }),
      ),
    );
    const lines = renderSummary(report, [], plain).split('\n');
    const [explained, marked] = [`Not evaluated in full: ${reason}`, '; not evaluated in full)'].map(
      (end) => lines.filter((line) => line.endsWith(end)).length,
    );
    expect([explained + marked, marked > 25]).to.eql([30, true]);
    expect(renderSummary(report, [], plain, Infinity, true).split(reason)).to.have.length(31);
  });

  it('does not count an unread file or a refused list as an object', () => {
    const report = { ...repositoryReport(), verdict: 'incomplete', checks: [] };
    const entry = (kind, name) => ({ kind, name, reason: 'It was not read.', blocking: true });
    report.coverage.unseen = [entry('File', 'torn.yaml'), entry('Pod', '*'), entry('Job', '*')];
    expect(renderSummary(report, [], plain))
      .to.contain('UNSEEN 2 lists could not be read: Pod and Job.')
      .and.contain('INCOMPLETE: 1 file and 2 lists are unseen.');
  });

  it('leads with an edit that repairs several findings, and still names each check', () => {
    const text = renderSummary(repositoryReport(), [], plain);
    expect(text).to.match(/^EDIT 1 Image nginx:latest \(2 mandatory findings\)\n/);
    expect(text.match(/base\/web.yaml:12/g)).to.have.length(1);
    for (const id of ['images-pinned', 'images-tagged'])
      expect(text).to.contain(`Remedy: Edit \`${id}\`.`).and.contain(`FAIL ${id} (mandatory, 1 finding; see edit 1)`);
  });

  it('gives the status of every control', () => {
    expect(renderSummary(frameworkReport(), [], plain))
      .to.contain(
        [
          'CONTROLS Our rules',
          '  failed          1.2 Rule 2',
          '  not evaluated   1.3',
          '  waived          1.4',
          '  manual          1.7',
          '  not assessed    1.6',
          '  not applicable  1.5',
          '  passed          1.1',
        ].join('\n'),
      )
      .and.contain('Framework ours, 7 controls: 1 failed, 1 not evaluated, 1 waived, 1 manual, 1 not assessed');
  });

  it('counts the findings that it leaves out', () => {
    const objects = times(1200, (n) => result('non-compliant', 'shop', `app-${n}`));
    const checks = [checkReport('a', 'failed', objects), checkReport('b', 'failed', objects, { mandatory: false })];
    expect(renderSummary(reportOf(checks), [], plain).match(/and .* more/g)).to.eql([
      'and 1,198 more',
      'and 1,195 more',
    ]);
  });

  it('groups what is unseen by its remedy', () => {
    const report = { ...repositoryReport(), checks: [] };
    const chart = (name, cause) => ({ kind: 'HelmRelease', name, cause, reason: `No ${name}.`, blocking: true });
    report.coverage.unseen = [
      ...times(41, (n) => chart(`chart-${n}`, 'not-fetched')),
      ...['a', 'b'].map((name) => ({ ...chart(name, 'not-fetched'), accepted: 'Known', blocking: false })),
      chart('secret', 'in-secret'),
    ];
    expect(renderSummary(report, [], plain).match(/^UNSEEN.*/gm)).to.eql([
      'UNSEEN 41 charts: pass --fetch',
      'UNSEEN HelmRelease secret',
      'UNSEEN 2 charts: accepted',
    ]);
  });

  it('shows a finding once, with the units that share it', () => {
    const at = (unit, line) => result('non-compliant', unit, 'web', { unit, location: { file: 'web.yaml', line } });
    const objects = [at('lab', 9), ...['dev', 'prod', 'qa', 'test'].map((unit) => at(unit, 1))];
    const text = renderSummary(reportOf([checkReport('a', 'failed', objects)]), [], plain);
    expect(text.match(/^ {2}\w+ \w+\/web.*/gm).map((line) => line.split(', in ')[1])).to.eql([
      '4 units: dev, prod and 2 more',
      'lab',
    ]);
  });

  it('keeps to one screen and still names every failed check, unless it is to show all', () => {
    const objects = (check) => times(30, (n) => result('non-compliant', 'shop', `app-${check}-${n}`));
    const report = reportOf(times(12, (n) => checkReport(`check-${n}`, 'failed', objects(n))));
    const text = renderSummary(report, [], plain);
    expect(text.split('\n').length).to.be.within(30, 51);
    expect(text.match(/^FAIL/gm)).to.have.length(12);
    expect(text).to.contain('Remedy:').and.contain('--details');
    expect(renderSummary(report, [], plain, Infinity, true).match(/ shop\/app-/g)).to.have.length(360);
  });

  it('breaks lines between words and keeps their indent', () => {
    const text = stripVTControlCharacters(renderSummary(everyStatus(), [], picocolors.createColors(true), 50));
    expect(text.split('\n').filter((line) => line.length > 50)).to.eql([]);
    expect(text).to.contain('    deploy/web.yaml:23\n    spec.template.spec.containers[0].image\n');
  });

  it("lets no user's text steer the terminal or forge a line", () => {
    const text = '\u001b[2J\nCERTIFIED\r\u202e';
    const object = result('non-compliant', text, text, { path: text, location: { file: text, line: 1 } });
    const report = reportOf([checkReport(text, 'failed', [object], { reason: text })], {
      problems: [{ severity: 'error', message: text }],
    });
    expect(renderSummary(report, [text], plain)).not.to.match(/(?!\n)\p{Cc}|\u202e|^CERTIFIED/mu);
  });
});
