import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { dump, load } from 'js-yaml';
import { fix } from '../index.ts';
import { locateProgram } from '../scripts/programs.ts';
import { beforeWithPrograms } from './support/cluster.ts';
import { workspace } from './support/command.ts';
import { csv, deployment } from './support/objects.ts';
import { useRegistry } from './support/registry.ts';

const podWith = (image, name = 'web') =>
  `apiVersion: v1\nkind: Pod\nmetadata: {name: ${name}}\nspec:\n  containers:\n    - name: main\n      image: ${image} # ours\n`;

const imagesBuiltIn = (folder) => String(execFileSync('kustomize', ['build', folder])).match(/(?<=image: ).*/g);

describe('fix', () => {
  const registry = useRegistry({
    'web:1': { platforms: ['linux/amd64'] },
    'web:2': {},
    'web:latest': {},
    'agent:1': {},
  });
  const { tagged, pinned } = registry;
  const digestOf = (name) => registry.pushed[name].digest;

  /** Writes, and checks that the preview had said the same and that a second fix changes nothing. */
  async function fixed(files, { from = '', ...more } = {}) {
    const folder = typeof files.path === 'function' ? files : workspace(files);
    const options = { from: [folder.path(from)], registries: true, ...more };
    const preview = await fix(options);
    const result = await fix({ ...options, write: true });
    expect(preview.changes).to.eql(result.changes);
    expect(preview.repaired).to.eql(result.repaired);
    expect((await fix(options)).changes).to.eql([]);
    const causes = result.remaining.filter(({ mandatory }) => mandatory).map(({ cause }) => cause);
    return { ...folder, ...result, causes };
  }

  it('pins containers, variables, flags and custom resources', async () => {
    const text = (image) =>
      `${podWith(image('web:latest'))}      args: [--sidecar-image=${image('agent:1')}]\n      env:\n        - {name: AGENT_IMAGE, value: '${image('web:2')}'}\n` +
      `---\n{"apiVersion": "example.com/v1", "kind": "Agent", "metadata": {"name": "a"}, "spec": {"image": "${image('agent:1')}"}}`;
    const { read, report, repaired } = await fixed({ 'a.yaml': text(tagged) });
    expect([read('a.yaml'), report.verdict, repaired.length]).to.eql([text(pinned), 'certified', 5]);
  });

  it('pins a CSV, and completes its relatedImages with the pinned images', async () => {
    const { spec } = deployment(
      'op',
      {},
      { image: tagged('web:1'), env: [{ name: 'RELATED_IMAGE_AGENT', value: tagged('agent:1') }] },
    );
    const install = { strategy: 'deployment', spec: { deployments: [{ name: 'op', spec }] } };
    const text = dump(csv('op.v1.0.0', { install, relatedImages: [{ name: 'web', image: pinned('web:1') }] }));
    const { read, remaining } = await fixed({ 'csv.yaml': text }, { checks: 'images' });
    expect(load(read('csv.yaml')).spec.relatedImages.map(({ image }) => image)).to.eql([
      pinned('web:1'),
      pinned('agent:1'),
    ]);
    expect(remaining).to.eql([]);
  });

  it("pins a catalog's blobs, as opm writes them", async () => {
    const blobs = (image) => [
      { schema: 'olm.package', name: 'w', defaultChannel: 'stable' },
      { schema: 'olm.bundle', package: 'w', name: 'w.v1', image: image('web:1'), properties: [] },
    ];
    const text = (image) =>
      blobs(image)
        .map((blob) => `${JSON.stringify(blob, null, 4)}\n`)
        .join('');
    const { read } = await fixed({ 'catalog.json': text(tagged) }, { checks: 'images-indirect-pinned' });
    expect(read('catalog.json')).to.equal(text(pinned));
  });

  it('raises an apiVersion, and with --unsafe corrects a field before it adds to it', async () => {
    const text = (version, field, more = '') =>
      `apiVersion: batch/${version}\nkind: CronJob\nmetadata: {name: job}\nspec:\n  schedule: '@daily'\n  jobTemplate:\n    spec:\n      template:\n        spec:\n          restartPolicy: Never\n` +
      `          securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}\n          containers:\n          - name: main\n            image: ${pinned('web:1')}\n            ${field}: {capabilities: {drop: [ALL]}${more}}\n`;
    const outdated = await fixed({ 'job.yaml': text('v1beta1', 'securityContext') }, { registries: false });
    expect(outdated.read('job.yaml')).to.equal(text('v1', 'securityContext'));
    const files = { 'job.yaml': text('v1', 'securityContxt') };
    const { read, report } = await fixed(files, { registries: false, unsafe: true });
    expect([read('job.yaml'), report.verdict]).to.eql([
      text('v1', 'securityContext', ', allowPrivilegeEscalation: false'),
      'certified',
    ]);
  });

  it('tells the objects of a List on one line apart', async () => {
    const item = (namespace, image) => ({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'web', namespace },
      spec: { containers: [{ name: 'main', image }] },
    });
    const list = (image) =>
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [item('a', tagged('web:1')), item('b', image)] });
    expect((await fixed({ 'a.json': list(tagged('web:1')) }, { namespaces: ['b'] })).read('a.json')).to.equal(
      list(pinned('web:1')),
    );
  });

  it('counts objects of one name in two files apart', async () => {
    const text = podWith(tagged('web:1'));
    expect((await fixed({ 'a.yaml': text, 'b.yaml': text })).repaired).to.have.length(2);
  });

  it('says why an image remains', async () => {
    const files = { 'a.yaml': podWith(tagged('web:9')) };
    expect((await fixed(files)).causes[0]).to.include('has no tag 9 in web');
    expect((await fixed(files, { registries: false })).causes).to.eql(['Looking up the digest needs --registries.']);
  });

  it('leaves a waived finding alone, even if another check has the same edit', async () => {
    const config = { waivers: [{ check: 'images-digest-pinned', reason: 'It follows the vendor.' }] };
    const { changes, causes } = await fixed({ 'a.yaml': podWith(tagged('web:latest')) }, { config });
    expect([changes, causes]).to.eql([[], ['A waived finding has the same edit, so the field is left alone.']]);
  });

  it('keeps the mode, and leaves no other file', async () => {
    const folder = workspace({ 'a.yaml': podWith(tagged('web:1')) });
    chmodSync(folder.path('a.yaml'), 0o640);
    const { changes } = await fixed(folder);
    expect([changes.length, statSync(folder.path('a.yaml')).mode & 0o777, readdirSync(folder.folder)]).to.eql([
      1,
      0o640,
      ['a.yaml'],
    ]);
  });

  it('follows no link out of the folder', async () => {
    const folder = workspace({ 'outside.yaml': podWith(tagged('web:1')), 'in/README': '' });
    symlinkSync('../outside.yaml', folder.path('in/link.yaml'));
    const { changes, causes } = await fixed(folder, { from: 'in' });
    expect(changes).to.eql([]);
    expect(causes[0]).to.include('lies outside what --from names');
  });

  it('edits no file that it could not write back byte for byte', async () => {
    const { changes, causes } = await fixed({ 'a.yaml': Buffer.from(`\uFEFF${podWith(tagged('web:1'))}`, 'utf16le') });
    expect(changes).to.eql([]);
    expect(causes[0]).to.include('not plain text in UTF-8');
  });

  describe('of what is rendered', () => {
    const { PATH } = process.env;
    beforeWithPrograms(() => {
      process.env.PATH = [...['kustomize', 'helm'].map((name) => dirname(locateProgram(name))), PATH].join(':');
    });
    after(() => void (process.env.PATH = PATH));
    const withBase = (overlay, more = {}) => ({
      'base/kustomization.yaml': 'resources: [web.yaml]\n',
      'base/web.yaml': podWith(tagged('web:1')),
      'prod/kustomization.yaml': `resources: [../base]\n${overlay}`,
      ...more,
    });

    it('pins the base for one overlay, and the entry of images for another', async () => {
      const entry = `images:\n- name: ${tagged('web')}\n  newTag: "2"\n`;
      const files = withBase(entry, { 'test/kustomization.yaml': 'namePrefix: test-\nresources: [../base]\n' });
      const { read, report } = await fixed(files);
      expect(read('base/web.yaml')).to.equal(podWith(pinned('web:1')));
      expect(read('prod/kustomization.yaml')).to.equal(
        `resources: [../base]\n${entry}  digest: "${digestOf('web:2')}"\n`,
      );
      expect(report.verdict).to.equal('certified');
    });

    it('keeps the tag where an entry only renames the image', async () => {
      const { read, report } = await fixed(
        withBase(`images: [{name: ${tagged('web')}, newName: ${tagged('agent')}}]\n`),
      );
      expect(read('prod/kustomization.yaml')).to.include(`newTag: "1", digest: ${digestOf('agent:1')}}`);
      expect(report.verdict).to.equal('certified');
    });

    for (const [kind, patch] of Object.entries({
      strategic: (image) => podWith(image),
      JSON: (image) => `- op: replace\n  path: /spec/containers/0/image\n  value: ${image}\n`,
    })) {
      it(`pins a ${kind} patch`, async () => {
        const files = withBase('patches: [{path: patch.yaml, target: {kind: Pod}}]\n', {
          'prod/patch.yaml': patch(tagged('web:2')),
        });
        const { read, changes } = await fixed(files);
        expect([read('prod/patch.yaml'), changes.length]).to.eql([patch(pinned('web:2')), 1]);
      });
    }

    it('adds an entry to an overlay whose base --from does not name', async () => {
      const { read, changes, report } = await fixed(withBase(''), { from: 'prod' });
      expect(read('prod/kustomization.yaml')).to.include(
        `images:\n- name: ${tagged('web')}\n  newTag: "1"\n  digest: ${digestOf('web:1')}\n`,
      );
      expect([changes.length, report.verdict]).to.eql([1, 'certified']);
    });

    it('pins the container of a base before which a patch has put another', async () => {
      const { read } = await fixed(
        withBase('patches: [{path: patch.yaml}]\n', {
          'prod/patch.yaml': podWith(pinned('agent:1')).replace('main', 'agent'),
        }),
      );
      expect(read('base/web.yaml')).to.equal(podWith(pinned('web:1')));
    });

    it('gives each of two tags an entry of its own', async () => {
      const files = withBase('', {
        'base/web.yaml': `${podWith(tagged('web:1'))}---\n${podWith(tagged('web:2'), 'next')}`,
      });
      const { path } = await fixed(files, { from: 'prod' });
      expect(imagesBuiltIn(path('prod'))).to.have.members([pinned('web:1'), pinned('web:2')]);
    });

    for (const [what, entries] of Object.entries({
      'whose name has a tag': () => `{name: "${tagged('web:1')}", newTag: "2"}`,
      'that follows one for another tag': () =>
        `{name: ${tagged('web')}, newTag: "2"}, {name: "${tagged('web:1')}", newTag: "9"}`,
      'that names what an earlier one made': () =>
        `{name: ${tagged('web')}, newTag: "9"}, {name: "${tagged('web:9')}", newTag: "2"}`,
    })) {
      it(`pins the entry ${what}`, async () => {
        const { path, report } = await fixed(withBase(`images: [${entries()}]\n`));
        expect([imagesBuiltIn(path('prod')), report.verdict]).to.eql([[pinned('web:2')], 'certified']);
      });
    }

    it("gives no overlay outside --from the digest of another's image", async () => {
      const other = `resources: [../base]\nimages: [{name: ${tagged('web')}, newName: ${tagged('agent')}}]\n`;
      const folder = workspace(withBase('', { '.git/HEAD': '', 'other/kustomization.yaml': other }));
      const { changes, causes } = await fixed(folder, { from: 'base' });
      expect(changes).to.eql([]);
      expect(causes[0]).to.match(/held back: in \S+other it would change spec.containers\[0\].image of Pod/);
    });

    it('puts no digest where a replacement would take it for the tag', async () => {
      const options = "{delimiter: ':', index: 2}";
      const copy = `replacements:\n- source: {kind: Pod, fieldPath: spec.containers.0.image, options: ${options}}\n  targets: [{select: {kind: Pod}, fieldPaths: [metadata.labels.version], options: {create: true}}]\n`;
      const { changes, causes } = await fixed(withBase(copy));
      expect(changes).to.eql([]);
      expect(causes.join()).to.include('would change metadata.labels.version');
    });

    const POLICY = '# {"$imagepolicy": "flux-system:web"}';
    for (const [where, files] of Object.entries({
      'a plain file': () => ({ 'web.yaml': podWith(tagged('web:1')).replace('# ours', POLICY) }),
      'an entry of images': () => withBase(`images:\n- name: ${tagged('web')}\n  newTag: "2" ${POLICY}\n`),
      'a base whose overlay renames the image': () =>
        withBase(`images: [{name: ${tagged('web')}, newName: ${tagged('agent')}}]\n`, {
          'base/web.yaml': podWith(tagged('web:1')).replace('# ours', POLICY),
        }),
    })) {
      it(`neither makes nor promises an edit of what Flux's automation writes in ${where}`, async () => {
        const { changes, causes, report } = await fixed(files(), { checks: 'images-digest-pinned' });
        expect([changes, report.checks[0].objects[0].fix]).to.eql([[], undefined]);
        expect(causes[0]).to.include('hands the line to another tool');
      });
    }

    it('edits no template, and names the value', async () => {
      const { changes, causes, report } = await fixed({
        'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
        'values.yaml': `image: ${tagged('web:1')}\n`,
        'templates/web.yaml': podWith('{{ .Values.image }}'),
      });
      expect([changes, report.checks.flatMap(({ objects }) => objects).some((object) => object.fix)]).to.eql([
        [],
        false,
      ]);
      expect(causes[0]).to.include(`the chart's value image to give ${pinned('web:1')}`);
    });
  });

  describe('as a command', () => {
    it('prints a diff that git applies, and exits as run would', async () => {
      const before = `\uFEFF${podWith(tagged('web:1')).replaceAll('\n', '\r\n').trimEnd()}`;
      const { cli, read, folder } = workspace({ 'in/a b.yaml': before });
      const { status, stdout } = await cli(['fix', '-f', 'in', '--registries']);
      expect([status, read('in/a b.yaml')]).to.eql([1, before]);
      expect(stdout).to.include('With --write, this changes 1 file and repairs 1 finding.');
      execFileSync('git', ['apply'], { cwd: folder, input: stdout, stdio: 'pipe' });
      expect(read('in/a b.yaml')).to.equal(before.replace(tagged('web:1'), pinned('web:1')));
    });

    it('is a filter that loses nothing, not even what does not parse', async () => {
      const stream = (image) => `# Source: shop/templates/web.yaml\n${podWith(image)}---\nkind: [\n`;
      const { status, stdout, stderr } = await workspace().cli(['fix', '-f', '-', '--registries'], {
        input: stream(tagged('web:1')),
      });
      expect([status, stdout]).to.eql([3, stream(pinned('web:1'))]);
      expect(stderr).to.include('stdin cannot be read');
    });

    it('reads a gzipped stream as run does, and refuses a snapshot', async () => {
      const { cli, read } = workspace({ 'a.yaml': podWith(tagged('web:1')) });
      const { status, stdout } = await cli(['fix', '-f', '-'], { input: gzipSync(read('a.yaml')) });
      expect([status, stdout]).to.eql([1, read('a.yaml')]);
      await cli(['snapshot', '-f', 'a.yaml', '-o', 's.jsonl']);
      const refused = await cli(['fix', '-f', '-'], { input: read('s.jsonl') });
      expect([refused.status, refused.stdout]).to.eql([2, '']);
    });

    it('needs files', async () => {
      const { status, stderr } = await workspace().cli(['fix']);
      expect([status, stderr]).to.eql([2, 'kube-certify: fix edits files. Name them with --from.\n']);
    });
  });
});
