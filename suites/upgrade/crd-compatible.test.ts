import { expect } from 'chai';
import { crd } from '../../test/support/crds.ts';
import { disagreements } from '../../test/support/updates.ts';
import { runUpgrade } from '../../test/support/upgrades.ts';
import { crdCompatible } from './crd-compatible.ts';

const reasonsOn = (before, after) => runUpgrade(crdCompatible, [before], [after]).findings.map(({ reason }) => reason);
const integer = (keywords) => ({ type: 'integer', ...keywords });

describe('upgrade-crd-compatible', () => {
  it('agrees with the recorded changes', () =>
    expect(disagreements(crdCompatible, 'crd-upgrades', ({ breaking }) => breaking)).to.eql([]));

  it('names the field as a resource has it', () => {
    const ports = (port) => crd({ ports: { type: 'array', items: { type: 'object', properties: { port } } } });
    expect(reasonsOn(ports(integer()), ports(integer({ maximum: 1024 })))).to.eql([
      'In v1, spec.ports[*].port gets the maximum 1024, where it had none.',
    ]);
  });

  for (const [what, before, after, count] of [
    ['the same bound in other words', integer({ minimum: 1 }), integer({ minimum: 0, exclusiveMinimum: true }), 0],
    ['a bound that every value of the enum meets', integer({ enum: [1, 2] }), integer({ maximum: 2 }), 0],
    ['a bound that one does not', integer({ enum: [1, 2] }), integer({ maximum: 1 }), 1],
    ['a divisor of the old factor', integer({ multipleOf: 4 }), integer({ multipleOf: 2 }), 0],
    ['keywords without a value', integer({ required: null }), integer({ maximum: null, required: null }), 0],
    ['a number that must now be whole', { type: 'number' }, integer(), 1],
    ['a format that the server ignores', { type: 'string' }, { type: 'string', format: 'colour' }, 0],
  ])
    it(`has ${count} findings on ${what}`, () =>
      expect(reasonsOn(crd({ size: before }), crd({ size: after }))).to.have.length(count));

  it('allows a new rule that only a new field can break', () => {
    const withRule = (rule) => crd({ size: integer(), most: integer() }, { 'x-kubernetes-validations': [{ rule }] });
    const counts = [
      '!has(self.most) || self.size <= self.most',
      'self.size > 9 || has(self.most)',
      'has(self.most)',
    ].map((rule) => reasonsOn(crd({ size: integer() }), withRule(rule)).length);
    expect(counts).to.eql([0, 1, 1]);
  });

  describe('a rule beside a wider schema', () => {
    const filters = (types, required, rule) =>
      crd({
        filters: {
          type: 'array',
          items: {
            type: 'object',
            required,
            properties: { type: { type: 'string', enum: types }, value: { type: 'string' } },
          },
          'x-kubernetes-validations': [{ rule }],
        },
      });
    const OLD_RULE = "self.all(f, f.value.startsWith('a b'))";
    for (const [rule, required, count] of [
      ["self.filter(f, f.type == 'New').size() <= 1", ['type'], 0],
      ["self.all(f, 'New' != f.type || has(f.value))", ['type'], 0],
      ["!self.exists(f, f.type == 'New' && !has(f.value))", ['type'], 0],
      ["self.all(f, !has(f.value) || f.value.startsWith('a b'))", ['value'], 0],
      ["self.all(f,(f.value.startsWith('a b')))", [], 0],
      ["self.filter(f, f.type == 'Old').size() <= 1", ['type'], 1],
      ["self.filter(f, f.type == 'New').size() >= 1", ['type'], 1],
      ["self.filter(f, f.type == 'New').size() <= 1", [], 1],
      ["self.all(f, f.type == 'New')", ['type'], 1],
      ["self.exists(f, f.type != 'New')", ['type'], 1],
      ["self.all(f, [{'type': 'New'}].all(f, f.type != 'New'))", ['type'], 1],
      ['self.all(f, has(f.value))', ['type'], 1],
      ["self.all(f, f.value.startsWith('ab'))", ['value'], 1],
    ])
      it(`has ${count} findings on ${rule}, where [${required}] was required`, () =>
        expect(reasonsOn(filters(['Old'], required, OLD_RULE), filters(['Old', 'New'], [], rule))).to.have.length(
          count,
        ));
  });

  it('does not pass a change from a schema of which only the outline is known', () => {
    const outline = crd({}, {}, { schema: { openAPIV3Schema: { properties: { spec: {} } } } });
    expect(runUpgrade(crdCompatible, [outline], [crd({ size: integer() })]).status).to.equal('error');
  });
});
