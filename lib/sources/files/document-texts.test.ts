import { expect } from 'chai';
import { keepDocumentTexts } from './document-texts.ts';
import { readManifest } from './manifest.ts';

const HEAD = 'apiVersion: example.org/v1\nkind: Shop\nmetadata:\n  name: web\nspec:\n';

function keptOf(text) {
  const { entries } = readManifest(text, 'shop.yaml');
  keepDocumentTexts(entries, text);
  return entries[0].origin.document.text;
}

describe("a document's text in a snapshot", () => {
  it('is as it was written, without its comments', () => {
    expect(keptOf(`${HEAD}  title:   'Café 24'  # ask Kim\n`)).to.equal(`${HEAD}  title:   'Café 24'  #…\n`);
  });

  for (const password of ['hunter2', '1234567', 'пароль', 'redacted2', 'redact'])
    it(`loses the password ${password}, also as its last value`, () => {
      expect(keptOf(`${HEAD}  password: "${password}"\n`)).to.equal(`${HEAD}  password: …\n`);
    });
});
