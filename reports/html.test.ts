import { expect } from 'chai';
import {
  accessibilityFaults,
  group,
  listedChecks,
  PHONE,
  printed,
  reportFile,
  search,
  sidewaysScroll,
  textOf,
  useBrowser,
} from '../test/support/browser.ts';
import { fixture } from '../test/support/checks.ts';
import { workspace } from '../test/support/command.ts';
import { checkReport, everyStatus, operator, reportOf, result, times } from '../test/support/sample-report.ts';
import { render } from './html.ts';

const findings = (count, prefix = 'app') =>
  times(count, (n) => result('non-compliant', `team-${n % 1000}`, `${prefix}-${n}`));

describe('report.html', () => {
  const open = useBrowser();
  const ALL = [
    'images-broken',
    'events-untidy',
    'events-unread',
    'labels-excused',
    'labels-idle',
    'images-half',
    'labels-fine',
  ];

  for (const javaScriptEnabled of [true, false]) {
    describe(javaScriptEnabled ? 'as it opens' : 'without JavaScript', () => {
      it('gives the verdict, its subject, its limits and the chart on the first screen', async () => {
        const report = everyStatus();
        const page = await open(reportFile(report), { javaScriptEnabled });
        const text = await textOf(page.locator('.overview'));
        for (const part of [
          'Not certified 1 mandatory check failed.',
          'not a Red Hat certification',
          'objects.yaml',
          'All namespaces',
          'telco narrowed to !lifecycle',
          report.snapshot.takenAt.slice(0, 19).replace('T', ' '),
          report.snapshot.digest,
          'not on the whole profile',
          '1 finding waived',
          '1 certsuite check not covered, 1 of them mandatory',
          '1 check decided only in part',
          'labels Waived: 1. Skipped: 1. Passed: 1. 1 of 3 passed',
        ])
          expect(text).to.contain(part);
        const { y, height } = await page.locator('.overview').boundingBox();
        expect(y + height).to.be.below(800);
      });

      it('lists failures first, and calls nothing a pass that is not one', async () => {
        const page = await open(reportFile(everyStatus()), { javaScriptEnabled });
        expect(await listedChecks(page)).to.eql(ALL);
        expect(await textOf(group(page, 'labels-idle'))).to.contain('It needs labels.required in the config.');
        expect(await page.locator('.group > summary .badge').allTextContents()).to.eql([
          'Failed',
          'Failed (advisory)',
          'Not evaluated',
          'Waived',
          'Skipped',
          'Passed in part',
          'Passed',
        ]);
        expect(await textOf(page.locator('#problems .rows'))).to.match(
          /^Error It is not valid YAML. deploy\/torn.yaml:4 Warning The waiver/,
        );
        expect(await textOf(page.locator('#not-covered')))
          .to.contain('platform-boot Needs exec on the node.')
          .and.contain('Only the spec is judged.');
      });

      it("shows a finding's place and fields with the remedy beside it, and a waiver's reason", async () => {
        const page = await open(reportFile(everyStatus()), { javaScriptEnabled });
        const [finding, remedy] = ['.result', '.remedy'].map((part) => group(page, 'images-broken').locator(part));
        expect(await textOf(finding)).to.equal(
          'Deployment shop/web container main The object web is non-compliant. File deploy/web.yaml:23 Field spec.template.spec.containers[0].image image nginx:latest',
        );
        expect(await remedy.locator('code').innerText()).to.equal('images-broken');
        expect((await remedy.boundingBox()).y).to.be.closeTo((await finding.boundingBox()).y, 20);
        await group(page, 'labels-excused').locator('summary').click();
        expect(await textOf(group(page, 'labels-excused'))).to.contain('Retired in March. (expires 2031-03-31)');
      });

      it('says how many findings of a long list it leaves out', async () => {
        const page = await open(reportFile(reportOf([checkReport('images-many', 'failed', findings(25))])), {
          javaScriptEnabled,
        });
        expect(await textOf(page.locator('.more'))).to.equal(
          `15 more findings not shown here. ${javaScriptEnabled ? 'Show them' : 'See report.json.'}`,
        );
        expect(await page.getByRole('searchbox').isVisible()).to.equal(javaScriptEnabled);
      });
    });
  }

  it('does not mention Red Hat or tenancy where neither applies', async () => {
    const page = await open(
      reportFile(
        reportOf([checkReport('labels-fine', 'passed', [result('compliant', 'shop', 'web')])], {
          verdict: 'certified',
        }),
      ),
    );
    expect(await page.locator('h1').innerText()).to.equal('Certified');
    expect(await page.locator('body').innerText()).not.to.match(/Red Hat|Tenancy|Limits of/i);
  });

  it('does not count a suite that examined nothing as one in which nothing passed', async () => {
    const page = await open(reportFile(reportOf([checkReport('labels-idle', 'skipped')])));
    expect(await page.locator('.score').innerText()).to.equal('not run');
  });

  describe('filters', () => {
    it('by status, suite, namespace, level and words', async () => {
      const page = await open(reportFile(everyStatus()));
      const status = (name) => () => page.getByRole('radio', { name, exact: true }).check();
      const choose = (name, value) => () => page.getByRole('combobox', { name }).selectOption(value);
      for (const [act, expected] of [
        [status('Failed'), ['images-broken', 'events-untidy']],
        [status('Not evaluated'), ['events-unread']],
        [status('Waived'), ['labels-excused']],
        [status('Skipped'), ['labels-idle']],
        [status('Passed'), ['images-half', 'labels-fine']],
        [choose('Suite', 'events'), ['events-untidy', 'events-unread']],
        // What could not be read may be in this namespace too.
        [choose('Namespace', 'bank'), ['events-untidy', 'events-unread', 'images-half']],
        [choose('Mandatory', 'advisory'), ['events-untidy']],
        [choose('Mandatory', 'mandatory'), ALL.filter((id) => id !== 'events-untidy')],
        [() => search(page, 'NGINX web.yaml:23'), ['images-broken']],
        [() => search(page, 'labels shop/legacy'), ['labels-excused']],
        [() => search(page, 'forbidden'), ['events-unread']],
        [() => search(page, '.*'), []],
      ]) {
        await act();
        expect(await listedChecks(page)).to.eql(expected);
        await page.getByRole('button', { name: 'Clear filters' }).click();
      }
      expect(await listedChecks(page)).to.eql(ALL);
    });

    it('find a failed check under "Not evaluated" when it also missed something', async () => {
      const partly = checkReport('images-partly', 'failed', findings(1), { reason: 'Listing jobs is forbidden.' });
      const page = await open(reportFile(reportOf([partly])));
      await page.getByRole('link', { name: '1 check could not be evaluated in full' }).click();
      await page.locator('#filtered').waitFor();
      expect(await textOf(group(page, 'images-partly')))
        .to.contain('0 of 1 finding')
        .and.contain('Listing jobs is forbidden.');
    });

    it('group by resource, each finding with its check and remedy', async () => {
      const page = await open(reportFile(everyStatus()));
      await page.getByRole('radio', { name: 'By resource' }).check();
      expect(await listedChecks(page)).to.eql(['shop/web', 'bank/ledger', 'shop/legacy']);
      expect(await textOf(page.locator('.result').first())).to.match(
        /^images-broken container main .* Remedy Edit images-broken\.$/,
      );
    });

    it('call no resource passed that has a finding of another check', async () => {
      const report = everyStatus();
      report.checks.push(checkReport('images-more', 'passed', [result('compliant', 'shop', 'clean')]));
      const page = await open(reportFile(report), { hash: '#view=resource&status=passed' });
      expect(await listedChecks(page)).to.eql(['shop/clean']);
    });

    it("never change a resource's status", async () => {
      for (const hash of ['#view=resource&suite=labels', '#view=resource&search=labels-fine']) {
        const page = await open(reportFile(everyStatus()), { hash });
        expect(await textOf(page.locator('.group', { hasText: 'shop/web' }).locator('summary'))).to.equal(
          'Failed Deployment shop/web 0 of 1 finding',
        );
      }
    });

    it('say how many of the compliant results they leave', async () => {
      const objects = times(71, (n) => result('compliant', n < 3 ? 'shop' : 'bank', `app-${n}`));
      const page = await open(reportFile(reportOf([checkReport('labels-fine', 'passed', objects)])), {
        hash: '#namespace=shop',
      });
      expect(await textOf(page.locator('.group .tally'))).to.equal('3 compliant Mandatory');
      expect(await page.locator('.result').count()).to.equal(3);
    });

    it('say that a search cannot find the compliant results that are only counted', async () => {
      const check = checkReport(
        'labels-fine',
        'passed',
        times(100, (n) => result('compliant', 'shop', `app-${n}`)),
      );
      check.counts.compliant = 250;
      const page = await open(reportFile(reportOf([check])));
      await search(page, 'app-200');
      expect(await textOf(page.locator('#notes'))).to.match(/only the first 100 .* 150 more .* --all-objects/);
    });

    it("find an object by kubectl's names, a status by its word, and a check that is not covered", async () => {
      const page = await open(reportFile(everyStatus()));
      for (const [words, expected] of [
        ['deployment/web', ['images-broken', 'labels-fine']],
        ['deployment.apps/web', ['images-broken', 'labels-fine']],
        ['Waived', ['labels-excused']],
        ['platform-boot', []],
      ]) {
        await search(page, words);
        expect(await listedChecks(page)).to.eql(expected);
      }
      await page.locator('.elsewhere').getByRole('link', { name: 'platform-boot' }).click();
      expect(await textOf(page.locator(':focus'))).to.contain('Not covered platform-boot');
    });

    it('are in the address, and come back from it', async () => {
      const page = await open(reportFile(everyStatus()));
      await page.getByRole('radio', { name: 'Failed' }).check();
      await search(page, 'ledger');
      expect(page.url()).to.match(/#status=failed&search=ledger$/);
      await page.reload();
      await page.getByRole('link', { name: 'Record' }).click();
      expect(await listedChecks(page)).to.eql(['events-untidy']);
    });

    it('match nothing for a namespace that the report lacks', async () => {
      const page = await open(reportFile(everyStatus()), { hash: '#suite=images&namespace=elsewhere' });
      expect(await textOf(page.locator('.listbar')))
        .to.contain('No result matches these filters')
        .and.contain('namespace: elsewhere');
    });
  });

  it('opens the check that a link names, whatever was filtered', async () => {
    const page = await open(reportFile(everyStatus()), { hash: '#status=failed' });
    await page.locator('.cell[title^="labels-fine"]').click();
    const link = group(page, 'labels-fine').getByRole('link', { name: 'Link to this check' });
    expect(await page.locator(':focus').innerText()).to.contain('labels-fine');
    const again = await open(reportFile(everyStatus()), { hash: await link.getAttribute('href') });
    expect((await again.getByText('The object web is compliant.').boundingBox()).y).to.be.within(0, 800);
  });

  it('works by keyboard', async () => {
    const page = await open(reportFile(reportOf([checkReport('images-many', 'failed', findings(25))])), {
      hash: '#status=',
    });
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press('Tab', 'ArrowRight');
    expect(page.url()).to.match(/#status=failed$/);
    await press(...times(9, () => 'Tab'), 'Enter');
    expect(await page.locator('.result:visible').count()).to.equal(0);
    await press('Enter', 'Tab', 'Enter');
    expect(await page.locator('.result:visible').count()).to.equal(25);
    expect(await page.locator(':focus').innerText()).to.contain('app-10');
  });

  for (const [name, options] of Object.entries({ light: {}, dark: { colorScheme: 'dark' }, 'on a phone': PHONE })) {
    it(`is accessible and fits, ${name}`, async () => {
      const report = everyStatus();
      report.checks.push(
        checkReport(`tenancy-${'long'.repeat(30)}`, 'failed', [result('non-compliant', 'ops', 'x'.repeat(253))]),
      );
      const page = await open(reportFile(report), options);
      for (const view of ['By check', 'By resource', 'By edit']) {
        await page.getByRole('radio', { name: view }).check();
        await page.getByRole('button', { name: 'Expand all' }).click();
        expect(await accessibilityFaults(page)).to.eql([]);
        expect(await sidewaysScroll(page)).to.equal(0);
      }
    });
  }

  it("keeps users' text as text, and lets no other script run", async () => {
    const text = `</script><!--<script><img src=x onerror=alert(1)>"'{{verdict}}&lt;\u202e\u0000`;
    const shown = text.replace('\u202e\u0000', '\\u202e\\u0000');
    const location = { file: text, line: 1 };
    const object = result('waived', text, text, {
      kind: text,
      container: text,
      path: text,
      location,
      reason: text,
      fields: { [text]: [text] },
      waiver: { reason: text, expires: text },
    });
    const texts = { suite: 'tenancy', description: text, rationale: text, remediation: `\`${text}\``, reason: text };
    const report = reportOf([checkReport(text, 'failed', [object], texts)], {
      problems: [{ severity: 'error', message: text, location }],
      operators: [operator(text, text, [text, 'other'])],
      notCovered: [{ id: 'other', suite: text, mandatory: true, needs: text }],
    });
    report.snapshot = { ...report.snapshot, source: { type: 'cluster', context: text, server: text } };
    const file = reportFile(report);

    for (const options of [
      { javaScriptEnabled: false },
      {},
      { hash: `#${new URLSearchParams({ view: 'resource', search: '<img src=x' })}` },
    ]) {
      const page = await open(file, options);
      expect(await page.locator('img').count()).to.equal(0);
      expect(await page.locator('.evidence code').allTextContents()).to.eql([`${shown}:1`, shown, shown]);
      expect(await page.title()).to.contain(shown);
      expect(await page.locator('[http-equiv]').getAttribute('content')).to.match(
        /^default-src 'none'; script-src 'sha256-[^ ]+'; style-src 'sha256-[^ ]+';/,
      );
    }
  });

  describe('in print', () => {
    it('has every finding, folded or not, and leaves the screen as it was', async () => {
      const checks = times(5, (n) => checkReport(`images-${n}`, 'failed', findings(15, `app${n}`)));
      checks[4].objects[14].fields = { pods: times(30, (n) => `pod-${n}`) };
      const page = await open(reportFile(reportOf(checks)));
      const text = await printed(page, '#results');
      expect(text.match(/is non-compliant/g)).to.have.length(75);
      expect(text).to.contain('pod-29').and.not.contain('not shown');
      expect(await page.locator('.result:visible').count()).to.equal(30);
    });

    it('only names what passed or was skipped, and leaves out the lists of files', async () => {
      const text = await printed(await open(reportFile(everyStatus())));
      expect(text).to.contain('Skipped labels-idle Passed in part images-half Passed labels-fine');
      expect(text).not.to.match(/It needs labels.required|Files read|is compliant/);
    });

    it('names the filters that leave findings out', async () => {
      const page = await open(reportFile(everyStatus()), { hash: '#suite=labels' });
      await page.emulateMedia({ media: 'print' });
      expect(await textOf(page.locator('.listbar'))).to.equal(
        '3 checks with 1 finding (1 waived) Filtered by suite: labels',
      );
    });
  });

  describe('with 50,000 findings', () => {
    const report = () => reportOf(times(10, (n) => checkReport(`images-${n}`, 'failed', findings(5000, `app${n}`))));

    it('is written in small pieces', () => {
      expect(Math.max(...[...render(report())].map((piece) => piece.length))).to.be.below(500_000);
    });

    it('draws few of them at a time, and can reach any', async () => {
      const page = await open(reportFile(report()));
      expect(await page.locator('#summary').innerText()).to.equal('10 checks with 50,000 findings');
      await page.getByRole('radio', { name: 'By resource' }).check();
      expect(await page.locator('*').count()).to.be.below(10_000);
      await page.getByRole('button', { name: 'Show more' }).click();
      expect(await textOf(page.locator('#groups > .more'))).to.contain(
        '49,600 resources with 49,600 findings not shown',
      );
      await search(page, 'app9-4999');
      expect(await listedChecks(page)).to.eql(['team-999/app9-4999']);
    });
  });

  describe('the tenancy picture', () => {
    const lane = (page, namespace) => page.locator('.lane', { has: page.locator(`xpath=./div/b[.="${namespace}"]`) });

    it('shows who watches what in a recorded cluster, and links an offending namespace to its finding', async () => {
      const { run, path } = workspace();
      await run(['-f', fixture('olm-tenants.json'), '--checks', 'tenancy,operator-group-valid']);
      const page = await open(path('out/report.html'));
      expect(await page.locator('#tenancy .operators code:visible').count()).to.equal(13);
      expect(await textOf(lane(page, 'multi-ops'))).to.match(/ledger.* MultiNamespace team-a team-b$/);
      expect(await textOf(lane(page, 'global-ops'))).to.match(/certs.* AllNamespaces Every namespace$/);
      expect(await textOf(lane(page, 'dangling-ops'))).to.match(/deleted-team does not exist$/);
      expect(await textOf(lane(page, 'two-groups'))).to.match(/Has no usable OperatorGroup not running/);
      expect(await textOf(lane(page, 'wrong-mode'))).to.match(
        /OLM failed mesh.*: UnsupportedOperatorGroup .*not running/,
      );
      expect(await page.locator('#tenancy').innerText()).not.to.match(/tenancy-|operator-group/);
      expect(await lane(page, 'ns4').locator('.marked > b').allTextContents()).to.eql(['ns1']);
      await lane(page, 'ns1').getByRole('link', { name: 'Holds more than its operators' }).click();
      await page.locator('#filtered').waitFor();
      expect(await textOf(group(page, 'tenancy-dedicated-namespace').locator('.result'))).to.match(
        /^Namespace ns1 .*workload-pod/,
      );
    });

    it('links what OLM failed, and draws an operator without a Subscription or without OLM', async () => {
      const operators = [{ namespace: 'ns3', deployment: 'checkout', targets: ['team-c'] }];
      const { run, path } = workspace({
        'kube-certify.yaml': JSON.stringify({ tenancy: { operators } }),
      });
      await run(['-f', fixture('olm-tenants.json'), '--checks', 'tenancy,operator']);
      const page = await open(path('out/report.html'));
      expect(await textOf(lane(page, 'ns3'))).to.match(
        /checkout .*Holds more than its operators.* SingleNamespace team-c/,
      );
      expect(await textOf(lane(page, 'no-group'))).to.include('Has an operator that no Subscription installed');
      await lane(page, 'wrong-mode').getByRole('link', { name: 'OLM failed' }).click();
      await page.locator('#filtered').waitFor();
      expect(await textOf(group(page, 'operator-install-status-succeeded').locator('.result'))).to.match(
        /wrong-mode\/mesh.*UnsupportedOperatorGroup/,
      );
    });

    it('keeps the label of a missing target, however many are missing', async () => {
      const targets = times(9, (n) => `team-${n}`);
      const finding = result('non-compliant', 'ops', 'op', { fields: { missingNamespaces: targets.slice(3) } });
      const operators = [operator('op', 'ops', targets)];
      const page = await open(
        reportFile(reportOf([checkReport('tenancy-targets-exist', 'failed', [finding])], { operators })),
      );
      await page.locator('.targets summary').click();
      expect((await textOf(page.locator('.targets'))).match(/team-\d(?= \(?does not exist)/g)).to.eql(targets.slice(3));
    });

    it('stays short with 50 operators and 1,000 namespaces, and keeps the marked ones in sight', async () => {
      const namespaces = times(1000, (n) => `team-${n}`);
      const offences = ['team-999', 'ops-49', 'stray'].map((namespace) =>
        result('non-compliant', namespace, 'operand'),
      );
      const report = reportOf(
        [checkReport('tenancy-operands', 'failed', offences), checkReport('images-other', 'failed', findings(1))],
        {
          operators: times(50, (n) => operator(`op-${n}`, `ops-${n}`, namespaces)),
        },
      );
      const page = await open(reportFile(report));
      expect((await page.locator('#tenancy').boundingBox()).height).to.be.below(2000);
      expect(await sidewaysScroll(page)).to.equal(0);
      expect([...new Set(await page.locator('.marked > b:visible').allTextContents())]).to.eql([
        'ops-49',
        'team-999',
        'stray',
      ]);
    });
  });
});
