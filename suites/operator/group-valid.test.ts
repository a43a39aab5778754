import { expect } from 'chai';
import { snapshotOfManifests } from '../../lib/sources/files/assemble.ts';
import { readManifest } from '../../lib/sources/files/manifest.ts';
import { certifyFrozen, documents } from '../../test/support/checks.ts';
import { object, operatorGroup, withMetadata } from '../../test/support/objects.ts';
import { groupValid } from './group-valid.ts';

describe('operator-group-valid with overlays', () => {
  const group = (name) => withMetadata(operatorGroup(), { name });
  function statusBeside(loose) {
    const files = Object.entries({ first: group('a'), second: group('b'), loose });
    const snapshot = snapshotOfManifests(
      files.map(([name, content]) => readManifest(documents([content]), name)),
      [],
    );
    for (const entry of snapshot.entries) if (entry.origin.file !== 'loose') entry.unit = entry.origin.file;
    snapshot.header.units = ['first', 'second'].map((name) => ({ name, kind: 'kustomization' }));
    return certifyFrozen([groupValid], snapshot).checks[0].status;
  }

  it('does not add up the groups of overlays that are installed apart', () =>
    expect(statusBeside(object('v1', 'ConfigMap', 'c', { metadata: { namespace: 'blog' } }))).to.equal('passed'));

  it("counts a loose group beside each overlay's", () => expect(statusBeside(group('c'))).to.equal('failed'));
});
