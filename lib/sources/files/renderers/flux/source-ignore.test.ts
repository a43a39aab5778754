import { expect } from 'chai';
import { patternsOf } from './source-ignore.ts';

describe('the patterns of .sourceignore', () => {
  for (const [patterns, ignored, kept] of [
    ['debug.yaml', 'debug.yaml a/b/debug.yaml debug.yaml/x', 'nodebug.yaml'],
    ['/debug.yaml', 'debug.yaml', 'a/debug.yaml'],
    ['docs/', 'docs/a.yaml a/docs/b/.c', 'docs a/docs'],
    ['a/*.yaml', 'a/b.yaml', 'a/b/c.yaml x/a/b.yaml'],
    ['a/**/c.yaml', 'a/c.yaml a/b/b/c.yaml', 'c.yaml'],
    ['/*\n!/deploy', 'a.yaml b/c.yaml', 'deploy/a.yaml deploy/b/c.yaml'],
    ['/*\n!/deploy/**/*.yaml\n/deploy/old', 'deploy/a.md deploy/old/a.yaml', 'deploy/a.yaml'],
    ['# a.yaml\n\n{b,c}.yaml \n(d).yaml', '{b,c}.yaml (d).yaml', 'a.yaml b.yaml d.yaml'],
  ])
    it(`${JSON.stringify(patterns)} leave out ${ignored}`, () =>
      expect(`${ignored} ${kept}`.split(' ').filter(patternsOf(patterns))).to.eql(ignored.split(' ')));
});
