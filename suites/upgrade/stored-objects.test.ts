import { expect } from 'chai';
import { cache, crd } from '../../test/support/crds.ts';
import { observed } from '../../test/support/objects.ts';
import { runUpgrade } from '../../test/support/upgrades.ts';
import { storedObjects } from './stored-objects.ts';

const size = { type: 'integer' };
const fieldsOn = (before, after) =>
  runUpgrade(storedObjects, before, after).findings.map(({ fields }) => fields.field[0]);
const stored = observed(cache({ size: 9 }));

describe('upgrade-stored-objects', () => {
  it('finds a value that is refused, dropped or missing, and a broken rule', () => {
    const after = [
      crd({ size: { ...size, maximum: 5 } }),
      crd({ count: size }),
      crd({ size, zone: size }, { required: ['zone'] }),
      crd({ size }, { 'x-kubernetes-validations': [{ rule: 'self.size < 5' }] }),
      crd({ size, zone: { ...size, default: 1 } }, { required: ['zone'] }),
    ];
    expect(after.map((each) => fieldsOn([crd({ size }), stored], [each]))).to.eql([
      ['spec.size'],
      ['spec.size'],
      ['spec.zone'],
      ['spec'],
      [],
    ]);
  });

  it('leaves out what did not fit before, and what the change replaces or removes', () => {
    const small = crd({ size: { ...size, maximum: 5 } });
    expect(fieldsOn([small, stored], [crd({ size: { ...size, maximum: 5 }, zone: size })])).to.eql([]);
    expect(runUpgrade(storedObjects, [crd({ size }), stored], [small, cache({ size: 4 })]).status).to.equal('passed');
    expect(fieldsOn([crd({ size }), cache({ size: 9 })], [small])).to.eql([]);
  });

  it('holds a resource of a version that is gone to the version that is left', () =>
    expect(fieldsOn([crd({ size }), stored], [crd({ count: size }, {}, { name: 'v2' })])).to.eql(['spec.size']));
});
