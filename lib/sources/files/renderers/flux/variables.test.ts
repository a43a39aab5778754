import { expect } from 'chai';
import { substitute } from './variables.ts';

describe("Flux's variables", () => {
  const values = { name: 'shop.tar.gz', UP: 'WEB', empty: '', lines: 'a\nb' };
  const known = { values, unread: [], fixed: [] };

  for (const [text, expected] of Object.entries({
    '${name} $name $(name)': 'shop.tar.gz $name $(name)',
    '${absent}|${constructor}|${lines}': '||ab',
    '$${name} $$': '${name} $',
    '${absent:=a} ${empty:-b} ${UP:=c} ${absent:=${UP}}': 'a b WEB WEB',
    '${#UP} ${UP,} ${UP,,} ${name^} ${name^^}': '3 wEB web Shop.tar.gz SHOP.TAR.GZ',
    '${name:5} ${name:0:4}': 'tar.gz shop',
    '${name#*.} ${name##*.} ${name%.*} ${name%%.*} ${name#x}': 'tar.gz gz shop.tar shop shop.tar.gz',
    '${name/./-} ${name//./-} ${name/#shop/web} ${name/%gz/xz}': 'shop-tar.gz shop-tar-gz web.tar.gz shop.tar.xz',
  }))
    it(`turn ${text} into ${expected}`, () => expect(substitute(text, known, new Set())).to.equal(expected));

  it('are left alone if there are none', () =>
    expect(substitute('${a:=b}', { ...known, values: {} }, new Set())).to.equal('${a:=b}'));

  it('are open where something unread may set them', () => {
    const open = new Set();
    const text = substitute('${UP} ${name} ${a} ${b:=1}', { values, unread: ['a Secret'], fixed: ['UP'] }, open);
    expect([text, [...open]]).to.eql(['WEB shop.tar.gz ${a} 1', ['name', 'a', 'b']]);
  });

  it('refuse an operator that Flux lacks', () =>
    expect(() => substitute('${name[0]}', known, new Set())).to.throw('no operator like the one on the variable name'));
});
