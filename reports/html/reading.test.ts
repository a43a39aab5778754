// The pages, used as their readers use them.
import { execFileSync } from 'node:child_process';
import { expect } from 'chai';
import { packageFile } from '../../lib/support/package-files.ts';
import {
  choose,
  group,
  listedChecks,
  PHONE,
  printed,
  reportFile,
  search,
  textOf,
  useBrowser,
} from '../../test/support/browser.ts';
import { documents } from '../../test/support/checks.ts';
import { workspace } from '../../test/support/command.ts';
import { deployment } from '../../test/support/objects.ts';
import { largeReport, mixedReport } from '../../test/support/reports.ts';
import { repositoryReport } from '../../test/support/sample-report.ts';
import { render as renderJson } from '../json.ts';

const isInSight = async (locator) => {
  const { y, height } = await locator.boundingBox();
  return y >= 0 && y + height <= locator.page().viewportSize().height;
};

describe('a reader of', () => {
  const open = useBrowser();
  const rash = (name) => deployment(name, { hostPID: true });
  const place = workspace({
    "it's here/web.yaml": documents([
      deployment('sound', { nodeSelector: { 'beta.kubernetes.io/os': 'linux' } }),
      ...['a', 'b', 'c', 'd', 'e'].map(rash),
    ]),
    'kube-certify.yaml': JSON.stringify({
      checks: { advisory: ['labels-deprecated-keys'] },
      waivers: [
        { check: 'hardening-*', name: 'a', reason: 'Vendor image', owner: 'Storefront', ticket: 'SEC-114' },
        { check: 'hardening-*', name: 'gone', reason: 'Old' },
      ],
      attestations: [
        { framework: 'cis', control: '5.3.1', statement: 'Cilium enforces them', by: 'Ops', date: '2020-01-15' },
      ],
    }),
  });
  const report = (options?) => open(place.path('out/report.html'), options);
  before(async () => {
    await place.run(['--from', "it's here", '--profile', 'cis']);
    place.write('catalog.html', (await place.cli(['catalog', '--format', 'html'])).stdout);
  });

  describe('a report', () => {
    it('learns why a unit is incomplete', async () => {
      const page = await open(reportFile(repositoryReport()));
      await choose(page, 'Unit', 'infra');
      expect(await textOf(page.locator('#notes .error'))).to.contain(
        'HelmRelease apps/cache, in infra: Its chart is not in the input.',
      );
    });

    it('finds the checks that an object fails, and none in red that it passes', async () => {
      const page = await report();
      const badge = group(page, 'access-control-pod-host-pid').locator('> summary');
      await search(page, 'deploy/sound');
      expect(await textOf(badge)).to.match(/^Passed here .* 1 compliant/);
      await search(page, 'deployment/b');
      expect(await textOf(badge)).to.match(/^Failed .* 1 of 5 findings/);
    });

    it('reads "not run" of a suite whose checks were all skipped or not covered', async () => {
      const { checks, notCovered, ...rest } = mixedReport();
      const skipped = checks
        .filter(({ status }) => status === 'skipped')
        .map((check) => ({ ...check, suite: 'platform' }));
      const page = await open(reportFile({ ...rest, notCovered, checks: skipped }));
      expect(await textOf(page.locator('.chart .score'))).to.equal('not run');
    });

    it('sees what was examined on the first screen of a phone', async () => {
      const page = await open(reportFile(largeReport(40, 1)), PHONE);
      expect(await isInSight(page.locator('.facts dd').nth(2))).to.equal(true);
    });

    it('can paste the command that repairs a finding', async () => {
      const page = await report();
      const command = await page.locator('dt:text-is("Repair") + dd').first().textContent();
      const script = `${command.replace('kube-certify', '"$0" "$1"')}; true`;
      const options = { cwd: place.folder, env: { HOME: place.folder }, encoding: 'utf8' };
      expect(execFileSync('/bin/sh', ['-c', script, process.execPath, packageFile('dist/cli.js')], options)).to.include(
        '+++ ',
      );
    });

    it('is told the one reason why a control is not assessed, and who attested another', async () => {
      const page = await report();
      expect(await textOf(page.locator('[id="control-cis-5.2.1"] > summary')))
        .to.contain('The manifests hold no Namespace.')
        .and.not.contain(', or ');
      expect(await textOf(page.locator('[id="control-cis-5.3.1"] > summary'))).to.contain(
        'Attested by Ops on 2020-01-15',
      );
    });

    it("is told of a control's further findings, and can list the controls of one status", async () => {
      const page = await report({ hash: '#at=control-cis-5.2.3' });
      expect(await textOf(page.locator('[id="control-cis-5.2.3"]'))).to.contain('2 more findings');
      await choose(page, 'Show by status', 'attested');
      expect(await page.locator('.control:visible').count()).to.equal(1);
    });

    it('gets every finding from "Expand all"', async () => {
      const page = await open(reportFile(largeReport(2, 14)));
      await page.getByRole('button', { name: 'Expand all' }).click();
      expect(await page.locator('#results .result').count()).to.equal(28);
    });

    it('goes back to the view before, and leaves the filters behind with "and 4 more"', async () => {
      const page = await open(reportFile(largeReport(20, 1)));
      await page.getByLabel('Skipped').check();
      await page.getByRole('link', { name: 'and 4 more' }).click();
      expect(await listedChecks(page)).to.have.length(20);
      await page.goBack();
      expect(await listedChecks(page)).to.eql([]);
      await page.goBack();
      expect(await listedChecks(page)).to.have.length(20);
    });

    it('keeps the search when following a check from a resource', async () => {
      const page = await report({ hash: '#view=resource&search=deploy%2Fb' });
      await page.locator('#results .result .keeps-search').first().click();
      expect(await page.getByRole('searchbox').inputValue()).to.equal('deploy/b');
    });

    it('is shown stale waivers at once, and the findings of the others', async () => {
      const page = await report();
      expect(await textOf(page.locator('.limits'))).to.contain('1 waiver expired or unused');
      expect(await textOf(page.locator('#waivers')))
        .to.contain('remove it')
        .and.contain('owner Storefront, ticket SEC-114');
      await page.locator('#waivers a').click();
      expect(await page.locator('#results .result.waived').count()).to.be.above(0);
    });

    it('on paper has the filter on the cover, the control beside each finding, and the subject on each page', async () => {
      const page = await report({ hash: '#suite=access-control' });
      expect(await printed(page))
        .to.contain('This copy lists only the results for suite: access-control.')
        .and.match(/hostPID.{0,80}Controls cis 5\.2\.3/);
      expect(await page.evaluate('[...document.styleSheets[0].cssRules].at(-1).cssText')).to.contain("it's here");
    });
  });

  describe('the catalog', () => {
    const controls = (page) => page.locator('[data-control]:visible .heading > b').allTextContents();

    it('finds a control by its number or its title, also a manual one', async () => {
      const page = await open(place.path('catalog.html'));
      await search(page, '5.1.1');
      expect([await controls(page), await listedChecks(page)]).to.eql([['5.1.1'], ['rbac-cluster-admin']]);
      await search(page, '5.3.1');
      expect(await controls(page)).to.eql(['5.3.1']);
      await search(page, 'service accounts stay unused');
      expect(await listedChecks(page)).to.include('hardening-default-service-account');
    });

    it('sees a control above its checks on a phone', async () => {
      const page = await open(place.path('catalog.html'), { ...PHONE, hash: '#framework=cis' });
      const row = page.locator('[data-control="5.1.1"]');
      expect((await row.locator('.heading').boundingBox()).y).to.be.below(
        (await row.locator('.tally').boundingBox()).y,
      );
    });
  });

  describe('a fleet of forty', () => {
    const names = Array.from({ length: 40 }, (_, index) => `region-${index}-of-the-production-estate`);
    const fleet = workspace(
      Object.fromEntries(names.map((name) => [`${name}.json`, [...renderJson(largeReport(34, 1))].join('')])),
    );
    before(() => fleet.cli(['fleet', ...names.map((name) => `${name}.json`), '-o', '.']));

    it('is told that there is more, and can tell the members apart', async () => {
      const page = await open(fleet.path('fleet.html'), PHONE);
      await page.locator('#checks .cue', { hasText: 'More rows below ↓ and columns to the right →' }).waitFor();
      expect(new Set(await page.locator('.member').allTextContents()).size).to.equal(40);
      expect((await page.locator('.matrix .cell').first().boundingBox()).width).to.be.at.least(24);
      expect(await textOf(page.locator('.members tbody tr').first())).to.contain('Files');
    });
  });
});
