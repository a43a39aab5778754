import { expect } from 'chai';
import { workingPods } from '../../suites/health/pods.ts';
import { snapshotOfExample } from '../../test/support/bundles.ts';
import { documents } from '../../test/support/checks.ts';
import { podStatus } from '../../test/support/kubelet.ts';
import { observed, pod } from '../../test/support/objects.ts';
import { parseConfig } from '../config/load.ts';
import { planChecks } from '../evaluate/plan.ts';
import { UsageError } from '../support/errors.ts';
import { readUntilSettled } from './wait.ts';

const cluster = (state, unavailable = []) => {
  const snapshot = snapshotOfExample(
    documents(state ? [{ ...observed(pod('web')), status: podStatus(state) }] : []),
    [],
  );
  return { ...snapshot, header: { ...snapshot.header, coverage: { served: [], reads: [], unavailable } } };
};

/** Waits on a cluster that gives these answers in turn. */
async function wait(answers, limit = 600_000, settings = {}) {
  const config = parseConfig(settings);
  const certification = { catalog: [workingPods], config, plan: planChecks([workingPods], config) };
  const log = [];
  const left = [...answers];
  const read = async () => (left[0] instanceof Error ? Promise.reject(left.shift()) : left.shift());
  const last = await readUntilSettled(read, certification, limit, (line) => log.push(line)).catch((error) => error);
  return { used: answers.indexOf(last), log: log.join('\n') };
}

describe('--wait', function () {
  this.timeout(60_000);
  const down = new UsageError('The server is down.');

  it('reads once and says nothing if all works', async () =>
    expect(await wait([cluster('ready')])).to.eql({ used: 0, log: '' }));

  it('outlasts a server that fails for a while', async () => {
    const { used, log } = await wait([
      cluster('creating'),
      down,
      cluster(undefined, [{ group: '', error: 'HTTP 503' }]),
      cluster('ready'),
    ]);
    expect(used).to.equal(3);
    expect(log).to.include('The server is down.').and.include('Not read: HTTP 503.');
  });

  it('waits for an API that is not up yet, but not for metrics', async () => {
    const without = (group) => cluster('ready', [{ group, error: `${group} is down` }]);
    expect((await wait([without('acme.example.com'), without('metrics.k8s.io')])).used).to.equal(1);
  });

  it('does not wait for a server that never answered', async () =>
    expect((await wait([down, cluster('ready')])).used).to.equal(0));

  it('does not wait for what is waived', async () => {
    const waivers = [{ check: 'health-pods', reason: 'It is known to be slow.' }];
    for (const state of ['creating', 'crashing'])
      expect((await wait([cluster(state)], 600_000, { waivers })).used).to.equal(0);
  });
});
