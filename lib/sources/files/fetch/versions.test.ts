import { expect } from 'chai';
import { pickVersion } from './versions.ts';

describe('pickVersion', () => {
  const versions = ['1.2', '1.2.5', 'v1.10.0', '1.9.0', '2.0.0-rc.1', '0.3.0+b', '0.3.0+a', 'nightly'];
  for (const [wanted, picked] of [
    [undefined, 'v1.10.0'],
    ['1.10.0', 'v1.10.0'],
    ['1.2', '1.2'],
    ['~1.2', '1.2.5'],
    ['>=1.0, <1.10', '1.9.0'],
    ['>=1.0.0-0', '2.0.0-rc.1'],
    ['2.x', undefined],
    ['0.3.0+a', '0.3.0+a'],
    ['nightly', 'nightly'],
    ['${VERSION}', undefined],
  ])
    it(`takes ${picked} for ${wanted}`, () => expect(pickVersion(versions, wanted)).to.equal(picked));
});
