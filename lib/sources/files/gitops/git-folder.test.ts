import { expect } from 'chai';
import { plainUrl } from './git-folder.ts';

describe("a repository's URL", () => {
  it('is the same however it is spelt', () => {
    for (const url of [
      'https://git.test/team/shop',
      'https://ci:token@Git.Test:443/Team/Shop.git/',
      'ssh://git@git.test:2222/team/shop.git',
      'git@git.test:team/shop.git',
      'git.test:/team/shop',
    ])
      expect(plainUrl(url), url).to.equal('git.test/team/shop');
  });

  it('differs by host, port, owner and name', () => {
    const urls = ['git.test/a/b', 'other.test/a/b', 'git.test:3000/a/b', 'git.test/x/b', 'git.test/a/b.git.old'];
    expect(new Set(urls.map((url) => plainUrl(`https://${url}`))).size).to.equal(urls.length);
  });
});
