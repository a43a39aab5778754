import { expect } from 'chai';
import { noUses, substitute } from './variables.ts';

describe("Flux's variables", () => {
  const values = {
    name: { value: 'shop.tar.gz' },
    UP: { value: 'WEB' },
    empty: { value: '' },
    lines: { value: 'a\nb' },
  };
  const known = { values, unread: [] };

  for (const [text, expected] of Object.entries({
    '${name} $name $(name)': 'shop.tar.gz $name $(name)',
    '${absent}|${constructor}|${lines}': '${absent}|${constructor}|ab',
    '$${name} $$': '${name} $',
    '${absent:=a} ${empty:-b} ${UP:=c} ${absent:=${UP}}': 'a b WEB WEB',
    '${#UP} ${UP,} ${UP,,} ${name^} ${name^^}': '3 wEB web Shop.tar.gz SHOP.TAR.GZ',
    '${name:5} ${name:0:4}': 'tar.gz shop',
    '${name#*.} ${name##*.} ${name%.*} ${name%%.*} ${name#x}': 'tar.gz gz shop.tar shop shop.tar.gz',
    '${name/./-} ${name//./-} ${name/#shop/web} ${name/%gz/xz}': 'shop-tar.gz shop-tar-gz web.tar.gz shop.tar.xz',
  }))
    it(`turn ${text} into ${expected}`, () => expect(substitute(text, known, noUses())).to.equal(expected));

  it('are left alone if there are none', () =>
    expect(substitute('${a:=b}', { ...known, values: {} }, noUses())).to.equal('${a:=b}'));

  it('apply their defaults without any if the strategy is Always', () =>
    expect(substitute('${a:=b}', { ...known, values: {}, isAlways: true }, noUses())).to.equal('b'));

  it('are unset without a value or a default', () => {
    const uses = noUses();
    substitute('${UP} ${empty} ${a} ${b:=1} ${c^^} $${d}', known, uses);
    expect([...uses.unset]).to.eql(['a', 'c']);
  });

  it('are open where something unread may set them', () => {
    const uses = noUses();
    const some = { values: { ...values, name: { value: 'shop', isOpen: true } }, unread: [{ name: 'a Secret' }] };
    const text = substitute('${UP} ${name} ${a} ${b:=1}', some, uses);
    expect([text, [...uses.open], uses.unset.size]).to.eql(['WEB shop ${a} 1', ['name', 'a', 'b'], 0]);
  });

  it('refuse an operator that Flux lacks', () =>
    expect(() => substitute('${name[0]}', known, noUses())).to.throw('no operator like the one on the variable name'));
});
