import { expect } from 'chai';
import { checks } from '../../suites/index.ts';
import { parseConfig } from '../config/load.ts';
import { needsOfPlan, planChecks } from './plan.ts';

const plan = (config, expression?) => planChecks(checks, parseConfig(config), expression);
const mandatory = (planned) => planned.checks.filter((entry) => entry.mandatory).map(({ check }) => check.id);

describe('the plan', () => {
  it('makes more mandatory in each stricter profile, and in strict all', () => {
    const [usual, tenant, strict] = ['default', 'tenant', 'strict'].map((profile) => mandatory(plan({ profile })));
    expect(usual).to.include.members(['images-digest-pinned', 'validity-values']).and.not.include('labels-required');
    expect(tenant).to.include.members([...usual, 'tenancy-rbac-confined']);
    expect(strict).to.eql(plan({}).checks.map(({ check }) => check.id));
  });

  it('adds the upgrade suite where there is an earlier state, and in strict all of it as mandatory', () => {
    const withEarlier = (profile) => planChecks(checks, parseConfig({ profile }), undefined, true);
    expect(plan({}).checks.map(({ check }) => check.suite)).not.to.include('upgrade');
    expect(withEarlier('default').checks.find(({ check }) => check.id === 'upgrade-rights').mandatory).to.equal(false);
    expect(mandatory(withEarlier('hardened'))).to.include('upgrade-rights');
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
