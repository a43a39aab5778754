import { expect } from 'chai';
import { bundleFiles } from '../../test/support/bundles.ts';
import { crd } from '../../test/support/crds.ts';
import { disagreements } from '../../test/support/updates.ts';
import { runUpgrade } from '../../test/support/upgrades.ts';
import { olmV1 } from './olm-v1.ts';

const asBundle = (crds) => ({
  ...bundleFiles(),
  ...Object.fromEntries(crds.map((each) => [`manifests/${each.metadata.name}.yaml`, each])),
});

describe('upgrade-olm-v1', () => {
  it("agrees with the recorded verdicts of OLM v1's own check", () =>
    expect(disagreements(olmV1, 'crd-upgrades', (row) => !row.olmV1.accepted, asBundle)).to.eql([]));

  const [before, after] = [crd({ tls: { type: 'object', properties: { key: { type: 'string' } } } }), crd({})];

  it('reports a removed field once, without those below it', () =>
    expect(runUpgrade(olmV1, asBundle([before]), asBundle([after])).findings.map(({ reason }) => reason)).to.eql([
      'In v1, spec.tls is removed, which OLM v1 refuses.',
    ]));

  it('leaves a CRD outside a bundle alone', () =>
    expect(runUpgrade(olmV1, [before], [after]).status).to.equal('skipped'));
});
