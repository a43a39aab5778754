import { expect } from 'chai';
import fc from 'fast-check';
import { exemptionsOf, finderAmong } from './exemptions.ts';

describe('finding a waiver', () => {
  it('gives what trying each in turn gives', () => {
    const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 3 });
    const keyed = (value) => fc.record({ kind: value, name: value, unit: value }, { requiredKeys: [] });
    const property = fc.property(
      fc.array(keyed(text('a', 'B', '*', '?'))),
      keyed(text('a', 'B', 'b')),
      (rules, place) => {
        const exemptions = exemptionsOf(rules, '2026-01-01');
        const covering = exemptions.filter(({ covers }) => covers(place));
        expect(finderAmong(exemptions)(place)).to.equal(covering[0]?.rule);
        expect(exemptions.filter(({ matches }) => matches === 1)).to.eql(covering);
      },
    );
    fc.assert(property, { seed: 23, numRuns: 500 });
  });
});
