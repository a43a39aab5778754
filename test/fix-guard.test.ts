// An edit of a base reaches every overlay and application that reads it. The real kustomize and Helm say how.
import { dirname } from 'node:path';
import { expect } from 'chai';
import { fix } from '../index.ts';
import { beforeWithPrograms } from './support/cluster.ts';
import { pod } from './support/objects.ts';
import {
  application,
  chart,
  fluxKustomization,
  helmRelease,
  locateRenderers,
  podText,
  repository,
} from './support/repository.ts';

const [OLD, NEW] = ['beta.kubernetes.io/os', 'kubernetes.io/os'];
const onLinux = (name, key = OLD) => `${podText(name)}  nodeSelector:\n    ${key}: linux\n`;
const patching = (patch) => ({ patches: [{ target: { name: 'web' }, patch: JSON.stringify(patch) }] });
const selecting = (nodeSelector) =>
  patching({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'web' }, spec: { nodeSelector } });
const REMOVAL = patching([{ op: 'remove', path: '/spec/nodeSelector/beta.kubernetes.io~1os' }]);

/** The base has two pods with the same finding, and the overlay "other" does something to the first. */
const layers = (settings, folder = 'other') => ({
  '.git/HEAD': '',
  'base/kustomization.yaml': 'resources: [pods.yaml]\n',
  'base/pods.yaml': `${onLinux('web')}---\n${onLinux('till')}`,
  'plain/kustomization.yaml': 'resources: [../base]\n',
  [`${folder}/kustomization.yaml`]: JSON.stringify({ resources: ['../base'], ...settings }),
});

describe("fix's guard", () => {
  const { PATH } = process.env;
  beforeWithPrograms(() => void (process.env.PATH = [...locateRenderers().map(dirname), PATH].join(':')));
  after(() => void (process.env.PATH = PATH));

  async function fixed(files, { from = ['.'], ...options } = {}) {
    const [place, folder] = [repository(files), process.cwd()];
    process.chdir(place.folder);
    try {
      const result = await fix({ from, checks: 'labels-deprecated-keys', write: true, ...options });
      const keys = place.read('base/pods.yaml').match(/\S*kubernetes.io\/os/g);
      return { ...place, ...result, keys, cause: result.remaining[0]?.cause };
    } finally {
      process.chdir(folder);
    }
  }

  for (const [what, files, options, cause] of [
    ['breaks a patch', layers(REMOVAL), {}, 'other would no longer render'],
    [
      'brings back what a patch took out',
      layers(selecting({ [OLD]: null })),
      {},
      'in other it would change spec.nodeSelector',
    ],
    ['breaks an overlay outside --from', layers(REMOVAL), { from: ['base'] }, 'other would no longer render'],
    ['breaks an excluded overlay', layers(REMOVAL), { config: { inputs: { exclude: ['other'] } } }, 'other would'],
    ['breaks a fixture', layers(REMOVAL, 'testdata'), {}, 'testdata would no longer render'],
    [
      "breaks an application's patch",
      { ...layers({}), 'flux.yaml': fluxKustomization('edge', { path: './base', ...REMOVAL }) },
      { from: ['base'] },
      'edge would no longer render',
    ],
    [
      'is waived in an overlay outside --from',
      layers({}),
      {
        from: ['base'],
        config: { waivers: [{ check: 'labels-deprecated-keys', unit: 'other', name: 'web', reason: 'Old nodes' }] },
      },
      'no open finding there asks for',
    ],
  ]) {
    it(`holds back the one edit that ${what}`, async () => {
      const result = await fixed(files, options);
      expect(result.keys).to.eql([OLD, NEW]);
      expect(result.cause).to.include('held back').and.include(cause);
    });
  }

  it('holds back the same edit outside Git, and without --write', async () => {
    const files = layers(REMOVAL);
    delete files['.git/HEAD'];
    const { changes, keys } = await fixed(files, { from: ['base'], write: false });
    expect([keys, changes.map(({ after }) => after)]).to.eql([
      [OLD, OLD],
      [`${onLinux('web')}---\n${onLinux('till', NEW)}`],
    ]);
  });

  it('edits no file that an overlay reads which cannot be rendered', async () => {
    const files = { ...layers({ components: ['absent'] }), 'loose.yaml': onLinux('loose') };
    const { changes, cause } = await fixed(files);
    expect(changes.map(({ file }) => file)).to.eql(['loose.yaml']);
    expect(cause).to.include('other reads the file too and cannot be rendered');
  });

  it('edits no file that an unseen application deploys', async () => {
    const files = { ...layers({}), 'flux.yaml': fluxKustomization('edge', { path: './base', notYetKnown: true }) };
    const { changes, cause } = await fixed(files);
    expect(changes).to.eql([]);
    expect(cause).to.include('edge reads the file too');
  });

  it('edits no file that an unseen ApplicationSet would patch', async () => {
    const setWith = (kustomize) => ({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'ApplicationSet',
      metadata: { name: 'fleet', namespace: 'argocd' },
      spec: {
        generators: [{ clusters: {} }],
        template: {
          metadata: { name: '{{name}}' },
          spec: { source: { repoURL: 'https://git.example.com/shop.git', path: 'base', kustomize } },
        },
      },
    });
    const fixedWith = (kustomize) => fixed({ ...layers({}), 'set.yaml': JSON.stringify(setWith(kustomize)) });
    expect((await fixedWith(REMOVAL)).cause).to.include('ApplicationSet argocd/fleet reads the file too');
    expect((await fixedWith(undefined)).keys).to.eql([NEW, NEW]);
  });

  it('renames a key in a base and in the patch that overrides it together, or in neither', async () => {
    const files = {
      ...layers({ patches: [{ path: 'windows.yaml' }] }),
      'other/windows.yaml': pod(
        'web',
        { containers: undefined, nodeSelector: { [OLD]: 'windows' } },
        {},
        { namespace: undefined },
      ),
    };
    const both = await fixed(files);
    expect([both.keys, both.read('other/windows.yaml').includes(OLD), both.remaining]).to.eql([[NEW, NEW], false, []]);
    expect((await fixed(files, { from: ['base'] })).keys).to.eql([OLD, NEW]);
  });

  it('adds no label with a value that an overlay has changed under the old key', async () => {
    const labelled = (value) => pod('web', {}, {}, { labels: { 'old.example.com/tier': value } });
    const files = { ...layers(patching(labelled('edge'))), 'base/pods.yaml': labelled('core') };
    const config = { labels: { retiredDomains: [{ from: 'old.example.com', to: 'new.example.com' }] } };
    const { changes, cause } = await fixed(files, { from: ['base'], checks: 'labels-retired-domain', config });
    expect(changes).to.eql([]);
    expect(cause).to.include('new.example.com/tier');
  });

  it('renames no label by which an overlay deletes an object', async () => {
    const patch = JSON.stringify({ $patch: 'delete', apiVersion: 'v1', kind: 'Pod', metadata: { name: 'any' } });
    const files = {
      ...layers({ patches: [{ target: { labelSelector: 'old.example.com/debug' }, patch }] }),
      'base/pods.yaml': [pod('debug', {}, {}, { labels: { 'old.example.com/debug': 'a' } }), pod('web')],
    };
    const config = { labels: { retiredDomains: [{ from: 'old.example.com', to: 'new.example.com' }] } };
    const { changes, cause } = await fixed(files, { checks: 'labels-retired-domain', unsafe: true, config });
    expect(changes).to.eql([]);
    expect(cause).to.include('other would deploy another number of objects');
  });

  it('guards an application that finds its repository only in what --from names', async () => {
    const files = {
      'shop/kustomized/kustomization.yaml': 'resources: [pod.yaml]\n',
      'shop/kustomized/pod.yaml': onLinux('web'),
      'shop/applications.yaml': [
        application('plain', { path: 'kustomized' }),
        application('edge', { path: 'kustomized', kustomize: REMOVAL }),
      ],
      'elsewhere.yaml': application('other', { repoURL: 'https://git.test/other.git', path: 'a' }),
      'base/pods.yaml': '',
    };
    const { changes, cause } = await fixed(files, { from: ['shop'] });
    expect(changes).to.eql([]);
    expect(cause).to.include('edge would no longer render');
  });

  it('edits a base for overlays that are outside the namespaces under test', async () => {
    const { keys } = await fixed(layers({ namespace: 'elsewhere' }), { namespaces: ['default'] });
    expect(keys).to.eql([NEW, NEW]);
  });

  it('is not misled by a chart that renders something else each time', async () => {
    const files = {
      ...layers({}),
      ...chart('web'),
      'web/templates/pod.yaml': podText('test-{{ randAlpha 9 | lower }}'),
      'web/crds/note.yaml': '# CustomResourceDefinition',
      'release.yaml': helmRelease('web'),
    };
    expect((await fixed(files)).keys).to.eql([NEW, NEW]);
  });
});
