import { expect } from 'chai';
import { compile } from './checker.ts';
import { typeOfSchema } from './schema-types.ts';

const SCHEMA = { type: 'object', properties: { size: { type: 'integer' }, namespace: { type: 'string' } } };
const compiled = (text, release = 34) => compile(text, { self: typeOfSchema(SCHEMA, release) }, release, ['bool']);

describe('compiling CEL', () => {
  it('says what is wrong, and where', () =>
    expect(['self.sise > 0', "self.size != '0'", 'self.size'].map((text) => compiled(text).fault)).to.eql([
      'does not compile at character 6: self has no field sise. Did you mean "size"?',
      'does not compile at character 1: "!=" does not take int and string',
      'gives int, but must give bool',
    ]));

  for (const [text, since] of [
    ["isIP('::1')", 31],
    ["self.namespace == ''", 32],
    ['[1].all(index, item, item > index)', 33],
    ['[2, 1].sort() == [1, 2]', 35],
  ])
    it(`takes ${text} from 1.${since} on`, () =>
      expect([since - 1, since].map((release) => 'checked' in compiled(text, release))).to.eql([false, true]));

  it('gives up on more optional items than it can parse quickly', () => {
    const withItems = (count) => compiled(`[${'?self.?size,'.repeat(count)}] == []`);
    expect(withItems(500)).to.have.property('checked');
    expect(withItems(8000)).to.eql({});
  });

  it('decides nothing on syntax that our parser lacks, nor on a function of a release that we do not know', () => {
    for (const text of ['google.protobuf.Int64Value{value: 1} == 1', 'self.`a-b`', '.self.size > 0', "br'a' == b'a'"])
      expect(compiled(text), text).to.eql({});
    expect(compiled('self.size.isPrime()', 99)).to.eql({});
    expect(compiled('self.size.isPrime()').fault).to.contain('there is no function isPrime()');
  });
});
