import { expect } from 'chai';
import { marked } from 'marked';
import picocolors from 'picocolors';
import { checks } from '../suites/index.ts';
import { workspace } from '../test/support/command.ts';
import { withPlugin } from '../test/support/plugin-workspace.ts';
import { catalogOf } from './catalog.ts';
import { renderCatalogMarkdown } from './markdown.ts';
import { renderExplanation, renderTable } from './terminal.ts';

const whole = catalogOf(checks);
const { entries } = whole;
const plain = picocolors.createColors(false);
const idsOf = (some) => some.map(({ id }) => id);

describe('catalog', () => {
  const catalog = (...args) => workspace().cli(['catalog', ...args]);

  it('lists every check on a line of its own in a pipe', async () => {
    const { stdout } = await catalog();
    expect(stdout.match(/(?<=^(mandatory|advisory|-) +)\S+/gm)).to.eql(idsOf(entries));
    expect(stdout).to.match(/^mandatory +images-no-floating-tag +Every image .* No tag means latest\.$/m);
  });

  it("fits a terminal's width, and cuts no id", () => {
    for (const width of [80, 120, 200]) {
      const text = renderTable(whole, 'non-telco', plain, width);
      expect(text.split('\n').filter((line) => line.length > width)).to.eql([]);
      expect(text.split(/\s+/)).to.include.members(idsOf(entries));
    }
  });

  it('selects by expression and profile, and says how each check counts there', async () => {
    const listed = async (...args) => idsOf(JSON.parse((await catalog('--format', 'json', ...args)).stdout));
    expect(await listed('--profile', 'telco')).to.eql(idsOf(entries.filter(({ tags }) => tags.includes('certsuite'))));
    expect(await listed('images', '--checks', 'images-digest-pinned,labels')).to.eql(['images-digest-pinned']);
    const { stdout } = await catalog('--profile', 'strict');
    expect(stdout)
      .to.match(/the profile "strict"\./)
      .and.not.match(/^(advisory|-)/m);
  });

  it('explains one check in full', async () => {
    const entry = entries.find(({ id }) => id === 'images-no-floating-tag');
    const { stdout } = await catalog(entry.id);
    for (const part of [
      entry.description,
      entry.rationale,
      entry.remediation,
      'default, tenant, strict',
      'deployments.apps',
    ])
      expect(stdout).to.contain(part);
    expect(stdout).to.match(/This fails\n[^]*web:latest\n\nThis passes\n[^]*web:1\.4\.2/);
  });

  it('says how a check differs from certsuite, within the width', () => {
    const certsuite = { comparison: 'stricter', difference: 'Init containers count.', partial: 'Only the spec.' };
    const text = renderExplanation({ ...entries[0], certsuite, examples: undefined }, plain, 72);
    expect(text).to.match(
      /certsuite\n {2}Stricter\. Init containers count\.\n\nDecided only in part\n {2}Only the spec\./,
    );
    expect(text.split('\n').filter((line) => line.length > 72)).to.eql([]);
  });

  for (const [args, message] of [
    [['images-no-floating-tags'], 'Did you mean "images-no-floating-tag"?'],
    [['--profile', 'telko'], 'Did you mean "telco"?'],
    [['images', '--profile', 'telco'], 'No check of the profile "telco" matches "images".'],
    [['access-control-ssh-daemons'], 'not covered. It needs exec'],
    [['--framework', 'cs'], 'Did you mean "cis"?'],
    [['--format', 'pdf'], 'markdown'],
  ]) {
    it(`refuses ${args.join(' ')}`, async () => {
      const { status, stdout, stderr } = await catalog(...args);
      expect([status, stdout]).to.eql([2, '']);
      expect(stderr).to.contain(message);
    });
  }

  it("shows a plugin's check without examples, and its text as text", async () => {
    const { cli } = withPlugin();
    for (const args of [['team'], ['team-owner']])
      expect((await cli(['catalog', ...args])).stdout).to.contain('[a](b) \\u001b[2J');
    const html = marked.parse((await cli(['catalog', 'team', '--format', 'markdown'])).stdout);
    expect(html).to.contain('<p># &lt;img src=x&gt; *not bold* [a](b) \\u001b[2J</p>');
    expect(html).to.contain('<code>&lt;owner&gt;</code>');
  });

  it('links to every section of its Markdown, and folds both examples under each check', () => {
    const tokens = marked.lexer(renderCatalogMarkdown(whole));
    const headings = tokens
      .filter(({ type, depth }) => type === 'heading' && depth > 1)
      .map(({ text }) => `#${text.toLowerCase().replace(/[.,]/g, '').replaceAll(' ', '-')}`);
    expect([...new Set(marked.parser(tokens).match(/(?<=href=")#[^"]+/g))]).to.have.members(headings);
    expect(tokens.filter(({ type }) => type === 'code').map(({ text }) => text)).to.eql(
      entries.flatMap(({ examples }) =>
        [examples.config, examples.earlier, examples.failing, examples.passing].filter(Boolean),
      ),
    );
  });

  it("counts certsuite's checks that are not covered into a profile", async () => {
    const missing = whole.uncovered.filter(({ mandatoryIn }) => mandatoryIn.includes('telco')).length;
    expect((await catalog('--profile', 'telco')).stdout)
      .to.contain(`75 are mandatory, of which ${missing} are not covered`)
      .and.match(/^mandatory +access-control-ssh-daemons +Needs exec/m);
    expect(renderCatalogMarkdown(whole)).to.match(
      new RegExp(`^\\| \`telco\` .*\\| 75, of which ${missing} not covered`, 'm'),
    );
  });

  it("lists a framework's controls with their checks, and a check's controls", async () => {
    expect((await catalog('--framework', 'cis')).stdout)
      .to.match(/^5\.1\.6 +A pod gets .*\n +access-control-pod-automount-service-account-token$/m)
      .and.match(/^ +Manual\./m)
      .and.contain('no certification by CIS');
    expect((await catalog('access-control-pod-automount-service-account-token')).stdout).to.match(
      /^Controls +cis 5\.1\.6, nsa /m,
    );
  });

  it("lists a policy as a check, with the controls of the config's own framework", async () => {
    const resourceRules = [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }];
    const { cli } = workspace({
      'policy.json': JSON.stringify({
        apiVersion: 'admissionregistration.k8s.io/v1',
        kind: 'ValidatingAdmissionPolicy',
        metadata: { name: 'named' },
        spec: { matchConstraints: { resourceRules }, validations: [{ expression: 'has(object.metadata.name)' }] },
      }),
      'ours.yaml': '{id: ours, title: Ours, controls: [{id: A1, title: Named, checks: [policy]}]}',
      'kube-certify.yaml': 'frameworks: [ours.yaml]',
    });
    const [entry] = JSON.parse(
      (await cli(['catalog', 'policy', '--policy', 'policy.json', '--format', 'json'])).stdout,
    );
    expect(entry).to.deep.include({ id: 'policy-named', controls: [{ framework: 'ours', id: 'A1', title: 'Named' }] });
    expect(entry.mandatoryIn).to.include('default');
  });

  it('says which checks need --registries, and which that flag adds to a profile', () => {
    const text = (id) =>
      renderExplanation(
        entries.find((entry) => entry.id === id),
        plain,
        Infinity,
      );
    expect(text('registry-image-exists')).to.match(
      /^Mandatory in +every profile, with --registries\nSkipped without +--registries$/m,
    );
    expect(text('images-digest-pinned')).not.to.match(/^Skipped without/m);
  });

  it('names all the checks of a control, whichever of them are listed', () => {
    const frameworks = [
      { id: 'ours', title: 'Ours', controls: [{ id: 'A', title: 'Pods', checks: ['pod-security'] }] },
    ];
    const part = catalogOf(checks, { frameworks, isChosen: ({ id }) => id === 'pod-security-baseline' });
    expect(part.frameworks[0].controls[0].checks).to.include.members([
      'pod-security-baseline',
      'pod-security-restricted',
    ]);
  });
});
