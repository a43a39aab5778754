import { expect } from 'chai';
import { ruleFaults } from './crd-rule-faults.ts';

const withRule = (rule, properties, more = {}) => ({
  properties: { spec: { type: 'object', properties, 'x-kubernetes-validations': [{ rule, ...more }] } },
});
const breaks = (rule, properties, spec, more) => ruleFaults({ spec }, withRule(rule, properties, more)).length > 0;

describe("a CRD's rules", () => {
  it('give the message, at the field that they name', () => {
    const more = { messageExpression: "'%d is too many'.format([self.size])", fieldPath: '.size' };
    expect(ruleFaults({ spec: { size: 9 } }, withRule('self.size < 5', { size: {} }, more))).to.eql([
      { path: 'spec.size', reason: 'spec breaks a rule of its CRD: 9 is too many.' },
    ]);
  });

  it('apply to each item of a list and each value of a map', () => {
    const positive = { 'x-kubernetes-validations': [{ rule: 'self > 0' }] };
    const schema = { properties: { list: { items: positive }, map: { additionalProperties: positive } } };
    const faults = ruleFaults({ list: [1, 0], map: { a: 0, b: 1 } }, schema);
    expect(faults.map(({ path }) => path)).to.eql(['list[1]', 'map.a']);
  });

  it('see the types and escaped names of the schema', () => {
    for (const [rule, properties, spec] of [
      ['self.ratio + 0.5 == 1.5', { ratio: { type: 'number' } }, { ratio: 1 }],
      ["self.wait > duration('1m')", { wait: { format: 'duration' } }, { wait: '2m' }],
      ['self.at.getFullYear() == 2026', { at: { format: 'date-time' } }, { at: '2026-03-04T05:06:07Z' }],
      ['self.a__dash__b == self.__namespace__', { 'a-b': {}, namespace: {} }, { 'a-b': 'x', namespace: 'x' }],
      ['!has(self.gone)', { gone: { nullable: true } }, { gone: null }],
    ]) {
      expect([breaks(rule, properties, spec), breaks(`!(${rule})`, properties, spec)], rule).to.eql([false, true]);
    }
  });

  it('stop at the cost limit, and say so once', () => {
    const schema = { items: { 'x-kubernetes-validations': [{ rule: "self.findAll('a*b|a').size() > 0" }] } };
    const faults = ruleFaults(Array(50).fill('a'.repeat(100_000)), schema);
    expect(faults.map(({ path, isUndecided }) => [path, isUndecided])).to.eql([['[0]', true]]);
  });

  it('are left out if they need the old object, a hidden value or a function that is lacking', () => {
    expect(breaks('self.a != oldSelf.a', { a: {} }, { a: 'x' })).to.equal(false);
    expect(breaks("self.a == 'x'", { a: {} }, { a: '${substituted}' })).to.equal(false);
    expect(breaks('self.a.shout()', { a: {} }, { a: 'x' })).to.equal(false);
    expect(breaks('oldSelf.hasValue()', {}, {}, { optionalOldSelf: true })).to.equal(true);
  });
});
