import { expect } from 'chai';
import { truth } from '../../../test/support/checks.ts';
import { resultsOf } from '../../../test/support/policies.ts';
import { stepsOf, withinBudget } from './evaluation.ts';
import { compileExpression, TOO_COSTLY } from './expression.ts';
import { OTHER_KEYS, Unknown } from './unknown.ts';
import { celValue } from './values.ts';

const evaluate = (text, object = {}) =>
  compileExpression(text, { object: true }).evaluate(new Map([['object', celValue(object, {})]]));

describe('a CEL expression', () => {
  it('gives what the API server gives', () => {
    const [{ object }, ...rows] = truth('cel');
    const results = resultsOf(
      rows.map(({ expression }) => expression),
      object,
    );
    expect(rows.filter(({ result }, index) => result !== results[index])).to.eql([]);
  });

  it('has the list functions of newer releases', () => {
    for (const text of [
      '[3, 1, 3].distinct().sort().reverse() == [3, 1]',
      '[1, 2, 3].slice(1, 2) == [2] && lists.range(2) == [0, 1]',
      '[[1], [2, 3]].flatten() == [1, 2, 3] && [[[1]]].flatten(2) == [1]',
      "['bb', 'a'].sortBy(text, text.size()) == ['a', 'bb']",
      "[1, 2].includes(2) && !'ab'.includes('a')",
    ])
      expect(evaluate(text).value, text).to.equal(true);
  });

  const hidden = new Unknown('a secret');
  const object = {
    env: { name: 'A', value: hidden },
    args: ['-v', hidden],
    labels: { a: 'b', [OTHER_KEYS]: new Unknown('the rest', false) },
  };

  it('is unknown wherever an unknown value could change it', () => {
    for (const text of [
      "object.env.value != 'x'",
      "object.env.?value.orValue('') != 'x'",
      "object.env['value'].size() > 0",
      "object.env != {'name': 'A', 'value': 'x'}",
      "{'name': 'A', 'value': 'x'} != object.env",
      "object.env.all(key, value, value != 'x')",
      "!('x' in object.args)",
      "object.args.all(arg, arg != 'x')",
      "object.args != ['-v', 'x']",
      "(object.args + ['y']).all(arg, arg != 'x')",
      "!object.args.join().contains('x')",
      "!sets.intersects(object.args, ['x'])",
      "object.args[?1].orValue('') != 'x'",
      "!'%s'.format([object.env]).contains('x')",
      "object.env.value == 'x' || object.nothing",
      '!has(object.labels.c)',
      "!('c' in object.labels)",
      'object.labels.size() == 1',
      "object.labels.all(key, key == 'a')",
      "math.greatest(1, 2) == 2 || 'a'.shout()",
    ])
      expect(evaluate(text, object).unknown, text).to.be.instanceOf(Unknown);
  });

  it('is decided where the unknown value does not matter', () => {
    for (const text of [
      "has(object.env.value) && 'value' in object.env && object.env.size() == 2",
      "object.env.value == 'x' || object.env.name == 'A'",
      "!(object.env.value == 'x' && object.env.name == 'B')",
      "object.args.size() == 2 && '-v' in object.args",
      "object.labels.a == 'b'",
    ])
      expect(evaluate(text, object).value, text).to.equal(true);
  });

  it('stops at the cost limit, however the work multiplies', () => {
    const doubled = (start, step) => `[${start}]${`.map(a, ${step})`.repeat(60)}`;
    for (const text of [
      'lists.range(999).all(a, lists.range(999).all(b, lists.range(999).all(c, true))) || true',
      'lists.range(9999999999).size() > 0',
      `${doubled("'x'", 'a + a')}.size() > 0`,
      `${doubled('[1]', 'a + a')}.size() > 0`,
      `${doubled("'xx'", "a.replace('x', a)")}.size() > 0`,
      `${doubled('1', '[a, a]')} == ${doubled('1', '[a, a]')}`,
    ])
      expect(evaluate(text).unknown, text).to.equal(TOO_COSTLY);
  });

  it('stops at the cost limit where a long text is read again and again', () => {
    const long = { text: 'a'.repeat(200_000), part: `${'a'.repeat(50_000)}b` };
    for (const text of [
      'lists.range(999).all(i, object.text.size() > 0)',
      'lists.range(999).all(i, object.text < object.part)',
      "object.text.findAll('a*b|a').size() > 0",
      "object.text.matches('(a?){1000}b')",
      'object.text.lastIndexOf(object.part) < 0',
      'object.text.contains(object.part)',
    ])
      expect(evaluate(text, long).unknown, text).to.equal(TOO_COSTLY);
    expect(evaluate("object.text.findAll('[a-z]').size()", long).value).to.equal(200_000n);
  });

  it('shares a budget with the other expressions on its object', () => {
    const outcomes = withinBudget(() =>
      Array.from({ length: 12 }, () => evaluate('object.text.size() > 0', { text: 'a'.repeat(9_000_000) })),
    );
    expect([outcomes[10].value, outcomes[11].unknown]).to.eql([true, TOO_COSTLY]);
  });

  it('matches a pattern that would make a backtracking engine hang', () => {
    expect(evaluate(`'${'a'.repeat(200)}!'.matches('^(a+)+$')`).value).to.equal(false);
  });

  it('names the field that decided it, or the list if no single item did', () => {
    const fieldOf = (text) => stepsOf(evaluate(text, { list: [{ n: 1 }, { n: 2 }, { n: 3 }] }).field);
    expect(fieldOf('object.list.all(item, item.n != 2)')).to.eql(['list', 1, 'n']);
    expect(fieldOf('object.list.exists(item, item.n == 9)')).to.eql(['list']);
    expect(fieldOf('object.list.filter(item, item.n == 1).size() == 0')).to.eql(['list']);
    expect(fieldOf('has(object.other)')).to.eql(['other']);
  });

  for (const [text, offset, message] of [
    ['object.a >', 10, 'Unexpected token'],
    ['[?object.?a, objct]', 13, 'Did you mean "object"?'],
    ['true && has(object)', 8, 'has() takes one field'],
    ['?object', 0, 'Unexpected token'],
    [Array(30_000).fill('1').join('+'), 0, 'too many operands'],
    [`'${'a'.repeat(100_000)}'`, 0, 'longer than the limit'],
  ]) {
    it(`refuses ${text.slice(0, 20)} at its position`, () => {
      expect(() => evaluate(text))
        .to.throw(message)
        .with.property('offset', offset);
    });
  }
});
