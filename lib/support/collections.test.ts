import { expect } from 'chai';
import { extended, oncePer } from './collections.ts';

describe('an extended map', () => {
  it('has the fields of both, in the order of a spread, and leaves the base alone', () => {
    const base = { a: 1, b: 2 };
    expect(JSON.stringify(extended(base, { a: 3, c: 4 }))).to.equal('{"a":3,"b":2,"c":4}');
    expect(base).to.eql({ a: 1, b: 2 });
  });

  it('takes a key named __proto__ as a field', () => {
    const map = extended(JSON.parse('{"__proto__":{"spec":1}}'), { path: '' });
    expect(Object.keys(map)).to.eql(['__proto__', 'path']);
    expect(Object.getPrototypeOf(map)).to.equal(Object.prototype);
  });
});

describe('what is worked out once for each object', () => {
  it('is not worked out again, even if it is undefined', () => {
    const asked = [];
    const nameOf = oncePer((object) => (asked.push(object), object.name));
    const [named, nameless] = [{ name: 'a' }, {}];
    expect([named, nameless, named, nameless].map(nameOf)).to.eql(['a', undefined, 'a', undefined]);
    expect(asked).to.eql([named, nameless]);
  });
});
