import { expect } from 'chai';
import { foldersOf } from '../cli/contexts.ts';
import { render } from '../reports/json.ts';
import { accessibilityFaults, PHONE, sidewaysScroll, useBrowser } from './support/browser.ts';
import { documents } from './support/checks.ts';
import { workspace } from './support/command.ts';
import { keyFiles } from './support/keys.ts';
import { deployment } from './support/objects.ts';
import { cleanReport, HOSTILE, mixedReport, repositoryWithText } from './support/reports.ts';

const saved = (report) => [...render(report)].join('');

describe('the fleet command', () => {
  const membersIn = ({ read }) =>
    JSON.parse(read('all/fleet.json')).members.map(({ name, verdict }) => `${name} ${verdict}`);
  const clean = saved(cleanReport());

  it('counts each report once, names it apart from the others, and takes a damaged one as incomplete', async () => {
    const place = workspace({
      'eu/prod/report.json': clean,
      'us/prod/report.json': clean,
      'lab.json': clean.slice(0, -20),
    });
    const { status } = await place.cli([
      'fleet',
      'eu/prod',
      './eu/prod/report.json',
      'us/prod/report.json',
      'lab.json',
      '-o',
      'all',
    ]);
    expect([status, ...membersIn(place)]).to.eql([
      3,
      'lab incomplete',
      './eu/prod/report.json certified',
      'us/prod/report.json certified',
    ]);
  });

  it("computes a member's verdict, and takes an empty file for an incomplete member", async () => {
    const edited = saved({ ...mixedReport(), verdict: 'certified' });
    const place = workspace({ 'edited.json': edited, 'empty.json': '' });
    const { status } = await place.cli(['fleet', 'edited.json', 'empty.json', '-o', 'all']);
    expect([status, ...membersIn(place)]).to.eql([1, 'edited not-certified', 'empty incomplete']);
  });

  it('refuses a report that is missing', async () => {
    const { status, stderr } = await workspace({ 'a.json': clean }).cli(['fleet', 'a.json', 'b.json']);
    expect([status, stderr.includes('b.json')]).to.eql([2, true]);
  });

  it('with --key certifies no member without that signature', async () => {
    const place = workspace({ ...keyFiles('key'), 'web.yaml': documents([deployment('web')]), 'unsigned.json': clean });
    await place.run(['--from', 'web.yaml', '--checks', 'images-digest-pinned', '--sign-key', 'key.pem']);
    await place.cli(['fleet', 'out', 'unsigned.json', '--key', 'key.pub', '-o', 'all']);
    expect(membersIn(place)).to.eql(['unsigned incomplete', 'out certified']);
  });

  it('gives each context a folder of its own, inside the output folder', () => {
    const folders = [
      ...foldersOf(['prod', 'Prod', '..', 'a/b', 'a:b', 'fleet.json', 'arn:aws:eks:eu:1:cluster/shop']).values(),
    ];
    expect(new Set(folders.map((name) => name.toLowerCase())).size).to.equal(7);
    for (const name of folders)
      expect(name)
        .to.match(/^\w[\w.-]*$/)
        .and.not.equal('fleet.json');
  });
});

describe("the fleet's page", () => {
  const open = useBrowser();
  const place = workspace({
    'web.yaml': documents([deployment('web', { hostPID: true })]),
    'javascript:x.json': saved(repositoryWithText(HOSTILE)),
  });
  before(async () => {
    await place.cli(['run', '--from', 'web.yaml', '--profile', 'cis', '-o', 'shop #1']);
    await place.cli(['fleet', 'shop #1', 'javascript:x.json', '-o', '.']);
  });

  it("leads from a cell to that control on the member's page", async () => {
    const page = await open(place.path('fleet.html'));
    const cell = page.getByRole('row', { name: /^5\.2\.3/ }).getByRole('link', { name: 'shop #1: Failed, 1 finding' });
    await cell.click();
    expect(await page.locator('.control[open]').innerText())
      .to.include('5.2.3')
      .and.include('hostPID');
    await page.getByRole('link', { name: '← Fleet' }).click();
    expect(await page.title()).to.include('fleet of 2');
  });

  it('is at the same row, with the same focus, after Back', async () => {
    const page = await open(place.path('fleet.html'), { viewport: { width: 800, height: 400 } });
    const cell = page.locator('#checks .matrix a').last();
    await cell.scrollIntoViewIfNeeded();
    const before = await cell.boundingBox();
    await cell.click();
    await page.waitForURL(/report.html/);
    await page.goBack();
    await page.locator('#checks .matrix a:focus').waitFor();
    expect(await cell.boundingBox()).to.eql(before);
  });

  it("keeps users' text as text, shows that members differ, and is accessible on a phone", async () => {
    const page = await open(place.path('fleet.html'), PHONE);
    expect(await page.locator('img').count()).to.equal(0);
    expect(
      await page.locator('a').evaluateAll((links) => links.filter((link) => link.protocol !== 'file:').length),
    ).to.equal(0);
    expect(await page.locator('.standing').innerText()).to.include('The members ran different checks');
    expect([await sidewaysScroll(page), await accessibilityFaults(page)]).to.eql([0, []]);
  });
});
