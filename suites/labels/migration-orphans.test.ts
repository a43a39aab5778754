import { expect } from 'chai';
import { runCheck } from '../../test/support/checks.ts';
import { family, revision } from '../../test/support/families.ts';
import { deployment, pod } from '../../test/support/objects.ts';
import { migrationOrphans } from './migration-orphans.ts';

describe('labels-migration-orphans', () => {
  const run = (...objects) =>
    runCheck(migrationOrphans, objects, { labels: { retiredDomains: [{ from: 'old.io', to: 'new.io' }] } });
  const [old, both] = [{ 'old.io/a': 'x' }, { 'old.io/a': 'x', 'new.io/a': 'x' }];

  it('wants the replacement of each label, as a label', () => {
    const { findings } = run(
      pod('p', {}, {}, { labels: { ...both, 'old.io/b': 'x' }, annotations: { 'new.io/b': 'x' } }),
    );
    expect(findings.map(({ fields }) => fields)).to.eql([{ key: ['old.io/b'], replacement: ['new.io/b'] }]);
  });

  it('wants the same value under both keys', () => {
    const { findings } = run(pod('p', {}, {}, { labels: { ...both, 'new.io/a': 'y' } }));
    expect(findings.map(({ reason }) => reason.split(', so')[0])).to.eql([
      'The retired label old.io/a is "x", but new.io/a is "y"',
    ]);
  });

  it('leaves annotations and selectors to labels-retired-domain', () => {
    expect(run(deployment('d', { nodeSelector: old }, {}, { annotations: old })).status).to.equal('passed');
  });

  it("reports a template's label once, though the workload itself has the new one", () => {
    const objects = family(old);
    objects[0].metadata.labels = both;
    expect(run(...objects).findings.map(({ kind, path }) => [kind, path])).to.eql([
      ['Deployment', 'spec.template.metadata.labels["old.io/a"]'],
    ]);
  });

  it('finds the pods that a fixed template has not replaced yet', () => {
    expect(run(...family(both), ...revision('old', 1, old)).failing).to.eql(['ReplicaSet/shop/web-old']);
  });
});
