import { expect } from 'chai';
import { unmeantChanges } from './meant-changes.ts';

const digests = new Map([['web:1', 'sha256:1']]);
const unmeant = (edits, before, after) => unmeantChanges(edits, { before, after, digests }).map(({ path }) => path);

describe('what an edit was not meant to change', () => {
  it('is a renamed key that gets another value, or that stays', () => {
    const edits = [{ op: 'rename', path: 'old', to: 'new' }];
    expect(unmeant(edits, { old: 'a' }, { new: 'a' })).to.eql([]);
    expect(unmeant(edits, { old: 'a' }, { old: 'a' })).to.eql([]);
    expect(unmeant(edits, { old: 'a' }, { new: 'b' })).to.eql(['new']);
    expect(unmeant(edits, { old: 'a' }, { old: 'a', new: 'a' })).to.eql(['new']);
  });

  it("is any digest but the image's own", () => {
    const edits = [{ op: 'pin', path: 'image', image: 'web:1' }];
    expect(unmeant(edits, { image: 'web:1' }, { image: 'web:1@sha256:1' })).to.eql([]);
    expect(unmeant(edits, { image: 'web:1' }, { image: 'web:1@sha256:2' })).to.eql(['image']);
  });

  it('is an item that no edit adds or takes out', () => {
    const adding = ['c', 'd'].map((value) => ({ op: 'set', path: 'list[2]', value }));
    const edits = [...adding, { op: 'remove', path: 'list[0]' }];
    expect(unmeant(adding, { list: ['a', 'b'] }, { list: ['a', 'b', 'd', 'c'] })).to.eql([]);
    expect(unmeant(edits, { list: ['a', 'b'] }, { list: ['b'] })).to.eql([]);
    expect(unmeant(edits, { list: ['a', 'b'] }, { list: ['a'] })).to.eql(['list[1]']);
    expect(unmeant(adding, { list: ['a', 'b'] }, { list: ['a', 'b', 'e'] })).to.eql(['list[2]']);
  });
});
