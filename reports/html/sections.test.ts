import { expect } from 'chai';
import {
  accessibilityFaults,
  choose,
  listedChecks,
  PHONE,
  printed,
  reportFile,
  search,
  sidewaysScroll,
  textOf,
  useBrowser,
} from '../../test/support/browser.ts';
import { HOSTILE, repositoryWithText } from '../../test/support/reports.ts';
import { COVERAGE_SENTENCE, frameworkReport, repositoryReport } from '../../test/support/sample-report.ts';

const rowsOf = async (page, section) => Promise.all((await page.locator(`${section} .row`).all()).map(textOf));

describe('the sections of report.html', () => {
  const open = useBrowser();

  describe('on a repository', () => {
    it('give the arguments, the coverage and the failed checks on the first screen', async () => {
      const page = await open(reportFile(repositoryReport()), { javaScriptEnabled: false });
      expect(await textOf(page.locator('.overview')))
        .to.contain(COVERAGE_SENTENCE)
        .and.match(/images-pinned 1 .*images-tagged 1/)
        .and.contain('From apps and infra (2 files)')
        .and.contain('Units 1 not certified, 1 incomplete, 1 certified')
        .and.contain('1 object is unseen. 1 unseen object accepted.');
    });

    it('list what is unseen, and each waiver with its scope and reason', async () => {
      const page = await open(reportFile(repositoryReport()));
      expect(await rowsOf(page, '#unseen')).to.eql([
        'Unseen HelmRelease apps/cache in infra Its chart is not in the input. infra/b.yaml:7',
        'Accepted HelmRelease apps/vendor Its chart is not in the input. Accepted with no expiry: The vendor certifies it.',
      ]);
      expect(await rowsOf(page, '#waivers')).to.eql([
        'Expired images-tagged For name web. Reason: Until the move. waivers[2] Ended 2020-01-31',
        'Unused images-pinned For namespace bank, name ledger-*. Reason: Built nightly. It matches nothing, so remove it. waivers[1] No expiry',
        'Used labels-excused For name legacy. Reason: Retired in March. waivers[0] 1 finding No expiry',
      ]);
      await search(page, 'helmrelease/cache');
      expect(await textOf(page.locator('.elsewhere'))).to.contain('Unseen HelmRelease apps/cache');
    });

    it('give each unit its verdict, and a link to its results alone', async () => {
      const page = await open(reportFile(repositoryReport()));
      expect(await rowsOf(page, '#units')).to.eql([
        'Not certified kustomization apps/prod 2 mandatory findings',
        'Incomplete chart infra Rendered as the release infra, with the values of prod.yaml. 1 unseen',
        'Certified kustomization apps/staging 1 waived',
      ]);
      await page.getByRole('link', { name: 'apps/staging' }).click();
      expect(await listedChecks(page)).to.eql(['labels-excused']);
      await choose(page, 'Unit', 'infra');
      expect(await textOf(page.locator('#notes'))).to.contain('The unit infra is incomplete: 1 unseen.');
    });

    it('lead with the edit that repairs the most, and say what fix can repair', async () => {
      const page = await open(reportFile(repositoryReport()));
      await page.locator('#edits').getByRole('link', { name: 'Image nginx:latest' }).click();
      expect(await page.locator('#edit-1 .about a').allTextContents()).to.eql(['images-pinned', 'images-tagged']);
      expect(await textOf(page.locator('#results'))).to.contain(
        'kube-certify fix --registries can repair 1 of 2 findings.',
      );
    });
  });

  describe('with a framework', () => {
    it('list every control with its status, evidence and waivers', async () => {
      const page = await open(reportFile(frameworkReport()));
      expect(await page.locator('.control > summary .badge').allTextContents()).to.eql([
        'Passed',
        'Failed',
        'Not evaluated',
        'Waived',
        'Not applicable',
        'Not assessed',
        'Manual',
      ]);
      const opened = async (id) => {
        const control = page.locator(`[id="control-ours-${id}"]`);
        await control.locator('summary').click();
        return textOf(control);
      };
      expect(await opened('1.4')).to.contain('Retired in March. (expires 2031-03-31)');
      expect(await opened('1.6')).to.contain('rbac-absent did not run');
      expect(await opened('1.2')).to.match(/images-broken 1 finding, 1 compliant .*deploy\/web.yaml:23/);
      await page.locator('[id="control-ours-1.2"]').getByRole('link', { name: 'All results' }).click();
      expect(await listedChecks(page)).to.eql(['images-broken', 'labels-fine']);
    });

    it('chart the controls on the first screen, each tile a link to its control', async () => {
      const page = await open(reportFile(frameworkReport()));
      expect(await textOf(page.locator('.control-tiles'))).to.contain('1 Failed 1 Not evaluated 1 Waived 1 Manual');
      await page.locator('.cell[title^="1.7"]').click();
      expect(await textOf(page.locator('.control[open]'))).to.contain('A person has to confirm it');
    });

    it('print as a cover, then the controls, then the findings', async () => {
      expect(await printed(await open(reportFile(frameworkReport())))).to.match(
        /Not certified .* Judged 1 object .* Scope .* Controls Our rules The mapping is ours\. .* Retired in March.* Ask who holds the keys\. Confirmed by Date .* Results .* deploy\/web.yaml:23/,
      );
    });
  });

  for (const [name, options] of Object.entries({ light: {}, 'dark on a phone': { colorScheme: 'dark', ...PHONE } })) {
    it(`are accessible, fit and keep users' text as text, ${name}`, async () => {
      const page = await open(reportFile(repositoryWithText(HOSTILE)), options);
      await page.evaluate(`for (const fold of document.querySelectorAll('details')) fold.open = true`);
      expect(await page.locator('img').count()).to.equal(0);
      expect(await accessibilityFaults(page)).to.eql([]);
      expect(await sidewaysScroll(page)).to.equal(0);
    });
  }
});
