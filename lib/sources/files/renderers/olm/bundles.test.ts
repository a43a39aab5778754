import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { below, bundleFiles, catalogBlobs, snapshotOfFiles, textOf } from '../../../../../test/support/bundles.ts';
import { workspace } from '../../../../../test/support/command.ts';
import { deployment, operatorGroup } from '../../../../../test/support/objects.ts';
import { parseConfig } from '../../../../config/load.ts';
import { readFiles } from '../../read-files.ts';

const unitsOf = (files) => (snapshotOfFiles(files).header.units ?? []).map(({ kind, name }) => `${kind} ${name}`);

describe('finding bundles', () => {
  const { 'manifests/csv.yaml': csv, 'manifests/crd.yaml': crd } = bundleFiles();
  const flat = { 'widget.clusterserviceversion.yaml': csv, 'crd.yaml': crd };

  for (const [title, files, expected] of [
    [
      'each bundle of a repository',
      { ...below('1.0', bundleFiles()), ...below('1.1', bundleFiles()) },
      ['bundle 1.0', 'bundle 1.1'],
    ],
    ['one without annotations', { 'b/manifests/csv.yaml': csv }, ['bundle b']],
    ['one in the older, flat layout', below('1.0', flat), ['bundle 1.0']],
    ['none in a folder that holds more', below('deploy', { ...flat, 'README.md': 'Apply these.' }), []],
    ['none beside an OperatorGroup', { 'manifests/csv.yaml': csv, 'manifests/group.yaml': operatorGroup() }, []],
    [
      "none in a project's sources",
      {
        'config/manifests/csv.yaml': csv,
        'config/manifests/kustomization.yaml': '',
        'config/manifests/bases/w.clusterserviceversion.yaml': csv,
      },
      [],
    ],
    [
      'none of another media type',
      { 'manifests/web.yaml': deployment('web'), 'metadata/annotations.yaml': 'annotations: {}' },
      [],
    ],
  ])
    it(`finds ${title}`, () => expect(unitsOf(files)).to.eql(expected));

  it("leaves out a bundle's scorecard tests, and no one else's", () => {
    const test = { 'tests/scorecard/web.yaml': deployment('web') };
    const { entries, header } = snapshotOfFiles({ ...below('b', { ...bundleFiles(), ...test }), ...test });
    expect(entries.filter(({ object }) => object.kind === 'Deployment').map(({ origin }) => origin.file)).to.eql([
      'tests/scorecard/web.yaml',
    ]);
    expect(header.source.skipped.map(({ file }) => file)).to.eql(['b/tests/scorecard/web.yaml']);
  });
});

describe('a bundle whose manifests the walk does not give', () => {
  const { 'manifests/crd.yaml': crd, ...rest } = bundleFiles();
  const folderWith = (files) =>
    workspace(Object.fromEntries(Object.entries(files).map(([file, content]) => [file, textOf(content)]))).path('.');

  async function unitIn(folder, config = {}) {
    const { entries } = await readFiles({ from: [folder], config: parseConfig(config) });
    const objects = entries.filter(({ unit }) => unit).map(({ object }) => object);
    return {
      hasCrd: objects.some(({ kind }) => kind === crd.kind),
      isPartial: Boolean(objects.find(({ kind }) => kind === 'Bundle').isPartial),
    };
  }

  it('has a linked one, though its target was read too', async () => {
    const folder = folderWith({ ...below('bundle', rest), 'config/crd.yaml': crd });
    symlinkSync('../../config/crd.yaml', join(folder, 'bundle/manifests/crd.yaml'));
    expect(await unitIn(folder)).to.eql({ hasCrd: true, isPartial: false });
  });

  it('is partial without an excluded one', async () =>
    expect(await unitIn(folderWith(bundleFiles()), { inputs: { exclude: ['**/crd.yaml'] } })).to.eql({
      hasCrd: false,
      isPartial: true,
    }));
});

describe('finding catalogs', () => {
  const [pkg, channel, ...bundles] = catalogBlobs();
  const split = { 'package.yaml': pkg, 'channels/stable.yaml': channel, 'bundles/all.yaml': bundles };

  for (const [title, files, expected] of [
    [
      'one for each cluster version',
      { ...below('v1/widget', split), ...below('v2/widget', split) },
      ['catalog v1/widget', 'catalog v2/widget'],
    ],
    [
      'one where a package stands twice',
      { 'c/widget/a.yaml': catalogBlobs(), 'c/copy/a.yaml': catalogBlobs() },
      ['catalog c/widget'],
    ],
    ['none in a template', { 'basic.yaml': [pkg, channel, { schema: 'olm.bundle', image: 'a.io/b:1' }] }, []],
    ['none in a template of the newer form', { 'basic.yaml': { schema: 'olm.template.basic', entries: [pkg] } }, []],
  ])
    it(`finds ${title}`, () => expect(unitsOf(files)).to.eql(expected));

  it('keeps an object that stands among the blobs, and none of their bulk', () => {
    const properties = [{ type: 'olm.bundle.object', value: { data: 'BULK' } }];
    const { entries } = snapshotOfFiles({ 'all.yaml': [{ ...bundles[0], properties }, deployment('web')] });
    expect(entries.map(({ object, fact }) => [object.kind, fact])).to.eql([
      ['Deployment', undefined],
      ['olm.bundle', true],
    ]);
    expect(JSON.stringify(entries)).not.to.include('BULK');
  });
});
