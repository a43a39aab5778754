import { expect } from 'chai';
import { noFloatingTag } from '../../suites/images/no-floating-tag.ts';
import { certifyFrozen, documents, outcomeOf, runCheck } from '../../test/support/checks.ts';
import { deployment, object, observed, pod, withMetadata } from '../../test/support/objects.ts';
import { snapshotOfManifests } from '../sources/files/assemble.ts';
import { readManifest } from '../sources/files/manifest.ts';

const installed = (target, release) =>
  observed(withMetadata(target, { annotations: { 'meta.helm.sh/release-name': release } }));
const hook = (name, labels) => observed(pod(name, {}, {}, { labels, annotations: { 'helm.sh/hook': 'post-install' } }));
const database = (name) => object('example.com/v1', 'Database', name);
const names = ({ passing }) => passing.map((subject) => subject.split('/').at(-1));

describe('--release', () => {
  const cluster = [
    installed(deployment('web'), 'shop'),
    installed(deployment('cache'), 'cache'),
    installed(database('orders'), 'shop'),
    observed(deployment('operand'), database('orders')),
    observed(deployment('orphan'), database('gone')),
    observed(deployment('owner-not-dumped'), object('example.com/v1', 'Queue', 'jobs')),
    observed(deployment('by-hand')),
    hook('hook', { 'app.kubernetes.io/instance': 'shop' }),
    hook('hook-of-cache', { release: 'cache' }),
    hook('hook-without-labels'),
    installed(withMetadata(database('stock'), { labels: { 'app.kubernetes.io/instance': 'shop-db' } }), 'shop'),
    hook('hook-of-subchart', { 'app.kubernetes.io/instance': 'shop-db' }),
  ];
  const membersOf = (release) => names(runCheck(noFloatingTag, cluster, { targets: { release } }));

  it('follows annotations, owners and hooks, and judges what may belong', () =>
    expect(membersOf('shop')).to.have.members([
      'web',
      'operand',
      'owner-not-dumped',
      'hook',
      'hook-without-labels',
      'hook-of-subchart',
    ]));

  it('finds nothing for a release that does not exist', () => expect(membersOf('till')).to.eql([]));

  it('picks a chart by the release that it was rendered as', () => {
    const charts = ['shop', 'cache'].map((release) => ({
      ...readManifest(documents([deployment(release)]), `${release}.yaml`),
      unit: { name: `charts/${release}`, kind: 'chart', rendering: { release } },
    }));
    const { checks } = certifyFrozen([noFloatingTag], snapshotOfManifests(charts, []), {
      targets: { release: 'shop' },
    });
    expect(names(outcomeOf(checks[0]))).to.eql(['shop']);
  });
});
