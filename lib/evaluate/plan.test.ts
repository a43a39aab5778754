import { expect } from 'chai';
import { checks } from '../../suites/index.ts';
import { parseConfig } from '../config/load.ts';
import { needsOfPlan, planChecks } from './plan.ts';

const plan = (config, expression?) => planChecks(checks, parseConfig(config), expression);
const mandatory = (planned) => planned.checks.filter((entry) => entry.mandatory).map(({ check }) => check.id);

describe('the plan', () => {
  it('makes mandatory what 0.1.0 did, and beyond that only what Kubernetes or OLM would refuse', () => {
    const isRefusal = (id) => /^(validity|bundle|fbc)-|^pod-security-admitted$/.test(id);
    const sizes = ['default', 'tenant', 'strict'].map(
      (profile) => mandatory(plan({ profile })).filter((id) => !isRefusal(id)).length,
    );
    expect(sizes).to.eql([30, 32, 44]);
  });

  it('makes all that an expression picks mandatory, unless a profile is named', () => {
    expect(mandatory(plan({}, 'labels-required, lifecycle-liveness-probe'))).to.have.length(2);
    expect(
      plan({ profile: 'default' }, 'labels-required, lifecycle-liveness-probe').checks.map((entry) => entry.mandatory),
    ).to.eql([false]);
  });

  it('is adjusted by the config, and keeps a skipped check in sight', () => {
    const adjusted = plan({
      checks: { mandatory: ['lifecycle-liveness-probe'], advisory: ['images'], skip: ['events'] },
    });
    expect(mandatory(adjusted)).to.include('lifecycle-liveness-probe').and.not.include('images-digest-pinned');
    expect(adjusted.checks.find(({ check }) => check.suite === 'events').skipped).to.contain('checks.skip');
  });

  it('makes a check mandatory that the config names both ways', () =>
    expect(mandatory(plan({ checks: { mandatory: ['labels-required'], advisory: ['labels'] } })))
      .to.include('labels-required')
      .and.not.include('labels-syntax'));

  it('reads nothing for a check that lacks its config', () =>
    expect(needsOfPlan(plan({}, 'labels-retired-domain')).filter(({ when }) => !when)).to.eql([]));

  it('refuses an expression that selects nothing', () =>
    expect(() => plan({}, 'images && labels')).to.throw('selects no check'));
});
