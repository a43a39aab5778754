import { expect } from 'chai';
import { fieldChanges } from './field-changes.ts';

const changes = (before, after) => [...fieldChanges(before, after)];

describe('fieldChanges', () => {
  it('finds nothing in maps that differ only in the order of their keys', () => {
    expect(changes({ a: 1, b: [{ c: 2, d: 3 }] }, { b: [{ d: 3, c: 2 }], a: 1 })).to.eql([]);
  });

  it('names each field that is added, removed or edited', () => {
    expect(changes({ a: { 'x.y': 1, gone: true } }, { a: { 'x.y': '1' }, fresh: {} })).to.eql([
      { path: 'a["x.y"]', before: 1, after: '1' },
      { path: 'a.gone', before: true, after: undefined },
      { path: 'fresh', before: undefined, after: {} },
    ]);
  });

  it('follows the items of a list by their names', () => {
    const item = (name, value) => ({ name, value });
    expect(changes({ env: [item('A', 1), item('B', 1)] }, { env: [item('C', 1), item('D', 1), item('B', 2)] })).to.eql([
      { path: 'env[0]', label: 'env[A]', before: item('A', 1) },
      { path: 'env[0]', label: 'env[C]', before: undefined, after: item('C', 1) },
      { path: 'env[1]', label: 'env[D]', before: undefined, after: item('D', 1) },
      { path: 'env[2].value', label: 'env[B].value', before: 1, after: 2 },
    ]);
  });

  it('takes an insertion for one change, also among items that repeat', () => {
    expect(changes(['-v', 'a', '-v', 'b'], ['-x', '-v', 'a', '-v', 'b'])).to.eql([
      { path: '[0]', before: undefined, after: '-x' },
    ]);
  });

  it('does not miss a new order', () => {
    expect(changes({ args: ['a', 'b'] }, { args: ['b', 'a'] })).to.eql([
      { path: 'args', before: ['a', 'b'], after: ['b', 'a'] },
    ]);
  });
});
