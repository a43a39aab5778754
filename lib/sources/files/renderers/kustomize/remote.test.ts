import { expect } from 'chai';
import { parseBase } from './remote.ts';

describe('parseBase', () => {
  for (const [text, url, path, ref] of [
    ['github.com/shop/web/deploy/prod?ref=v1', 'https://github.com/shop/web', '/deploy/prod', 'v1'],
    ['git::https://a.test/shop/team/web.git/deploy?version=v2', 'https://a.test/shop/team/web.git', '/deploy', 'v2'],
    ['https://a.test:8443/shop/team/web//deploy', 'https://a.test:8443/shop/team/web', 'deploy'],
    ['https://a.test/shop/team/_git/web/deploy', 'https://a.test/shop/team/_git/web', '/deploy'],
    ['git@a.test:shop/web?ref=a%2Fb', 'git@a.test:shop/web', '', 'a/b'],
    ['git@a.test/shop/web', 'git@a.test:shop/web', ''],
    ['ssh://git@a.test:2222/shop/web.git//deploy', 'ssh://git@a.test:2222/shop/web.git', 'deploy'],
  ])
    it(`reads ${text}`, () => expect(parseBase(text)).to.eql({ url, path, ref, submodules: true }));

  it('takes no path for a repository', () => {
    for (const text of ['../base', 'a.test/shop/web', 'web@2/pod.yaml'])
      expect(parseBase(text), text).to.equal(undefined);
  });
});
