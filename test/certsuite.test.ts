import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { parseConfig } from '../lib/config/load.ts';
import { NOT_COVERED } from '../lib/evaluate/not-covered.ts';
import { planChecks } from '../lib/evaluate/plan.ts';
import { checks } from '../suites/index.ts';
import { documents, fixture } from './support/checks.ts';
import { workspace } from './support/command.ts';
import { deployment } from './support/objects.ts';

const PROFILES = { N: 'non-telco', T: 'telco', F: 'far-edge', E: 'extended' };

const facts = readFileSync(fixture('certsuite-checks.tsv'), 'utf8')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => line.split('\t'))
  .map(([id, suite, needs, tag, letters]) => ({
    id,
    suite,
    needs,
    tag,
    profiles: [...letters].flatMap((letter) => PROFILES[letter] ?? []),
  }));

describe("certsuite's checks", () => {
  const covered = checks.filter((check) => check.tags.includes('certsuite'));
  const byId = new Map([...covered, ...NOT_COVERED].map((check) => [check.id, check]));
  const idsOf = (list) => list.map(({ id }) => id).sort();

  it('are each either in the catalog or not covered', () => {
    expect(idsOf([...covered, ...NOT_COVERED])).to.eql(idsOf(facts));
    expect([covered.length, NOT_COVERED.length]).to.eql([88, 36]);
    expect(idsOf(covered)).to.include.members(idsOf(facts.filter(({ needs }) => needs.startsWith('API'))));
  });

  it('have its suites, tags and mandatory scenarios', () => {
    const ours = facts.map(({ id }) => {
      const { suite, tags = [], mandatoryIn = [] } = byId.get(id) ?? {};
      return {
        id,
        suite,
        tags: tags.filter((tag) => !['certsuite', 'core'].includes(tag)),
        profiles: Object.values(PROFILES).filter((profile) => mandatoryIn.includes(profile)),
      };
    });
    expect(ours).to.eql(facts.map(({ id, suite, tag, profiles }) => ({ id, suite, tags: [tag], profiles })));
  });

  it('say how they differ, and which half they decide', () => {
    const unexplained = covered.filter(
      ({ certsuite }) => !certsuite || (certsuite.comparison !== 'same' && !certsuite.difference),
    );
    expect(idsOf(unexplained)).to.eql([]);
    expect(idsOf(covered.filter(({ certsuite }) => certsuite.partial))).to.include.members(
      idsOf(facts.filter(({ needs }) => needs === 'API+EXEC')),
    );
  });

  for (const profile of Object.values(PROFILES)) {
    it(`are all in the profile ${profile}, and mandatory as in that scenario`, () => {
      const planned = planChecks(checks, parseConfig({ profile })).checks;
      expect(idsOf(planned.map(({ check }) => check))).to.eql(idsOf(covered));
      expect(idsOf(planned.filter(({ mandatory }) => mandatory).map(({ check }) => check))).to.eql(
        idsOf(facts.filter(({ id, profiles }) => profiles.includes(profile) && covered.includes(byId.get(id)))),
      );
    });
  }
});

describe('the checks of certsuite that are not covered', () => {
  const pinned = { resources: { limits: { cpu: 1, memory: '1Gi' } } };
  const run = (...args) =>
    workspace({ 'app.yaml': documents([deployment('web', {}, pinned)]) }).run([
      '-f',
      'app.yaml',
      '--format',
      'json',
      ...args,
    ]);

  it("are in a profile's report and summary, however it is narrowed", async () => {
    const { report, stdout, status } = await run('--profile', 'far-edge', '--checks', 'performance');
    const mandatory = facts.filter(
      ({ id, profiles }) => profiles.includes('far-edge') && NOT_COVERED.some((check) => check.id === id),
    );
    expect(status).to.equal(0);
    expect(report.notCovered).to.have.length(36);
    expect(report.notCovered.filter((check) => check.mandatory).map(({ id }) => id)).to.eql(
      mandatory.map(({ id }) => id),
    );
    expect(stdout).to.include(`NOT COVERED 36 certsuite checks (${mandatory.length} mandatory)`);
    expect(stdout).to.include('DECIDED IN PART performance-rt-apps-no-exec-probes');
    expect(stdout).to.include("not Red Hat's certification");
  });

  it('are listed as far as a filter selects them, and may be left out by id', async () => {
    const { report } = await run('--label-filter', 'lifecycle && !lifecycle_pod_recreation');
    expect(report.notCovered.map(({ id }) => id)).to.eql([
      'lifecycle-crd-scaling',
      'lifecycle-deployment-scaling',
      'lifecycle-statefulset-scaling',
    ]);
  });

  it('are not mentioned under our own profiles', async () => {
    const { report, stdout } = await run();
    expect(report).not.to.have.property('notCovered');
    expect(stdout).not.to.match(/certsuite|Red Hat/);
  });

  it('are refused by id, with what they need', async () => {
    const { status, stderr } = await run('--checks', 'lifecycle-liveness-probe,lifecycle-pod-recreation');
    expect(status).to.equal(2);
    expect(stderr).to.include('"lifecycle-pod-recreation" is not covered: it needs writes to the cluster');
  });
});
