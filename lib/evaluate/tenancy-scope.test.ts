import { expect } from 'chai';
import { checks } from '../../suites/index.ts';
import { snapshotOfExample } from '../../test/support/bundles.ts';
import { documents } from '../../test/support/checks.ts';
import { csv, deployment, object, operatorGroup } from '../../test/support/objects.ts';
import { inNamespace, supporting } from '../../test/support/operators.ts';
import { parseConfig } from '../config/load.ts';
import { certifySnapshot } from './certify.ts';
import { passesOver } from './passes.ts';
import { planChecks } from './plan.ts';
import { unseenTenancy } from './tenancy-scope.ts';

describe('tenancy that could not be seen', () => {
  const web = deployment('web');
  const bundle = inNamespace('ops', csv('till.v1.0.0', supporting('SingleNamespace')));
  const group = inNamespace('ops', operatorGroup({ targetNamespaces: ['shop'] }));
  const subscription = (name) =>
    inNamespace('ops', object('operators.coreos.com/v1alpha1', 'Subscription', name, { spec: { name } }));
  const tenant = { profile: 'tenant' };
  const named = (namespace, name) => ({ tenancy: { operators: [{ namespace, deployment: name, targets: ['blog'] }] } });

  for (const [situation, objects, settings, reason, expression] of [
    ['no operator', [web], tenant, /found no operator\./],
    ['no operator in a profile that extends it', [web], { profile: 'strict' }],
    ['no operator and no tenancy check', [web], tenant, undefined, 'images'],
    ['an operator', [web, bundle, group, subscription('till')], tenant],
    ['a named operator', [web], { ...tenant, ...named('shop', 'web') }],
    ['a bundle without its group', [bundle], tenant, /Add its OperatorGroup/],
    [
      'a Subscription without its CSV',
      [bundle, group, subscription('till'), subscription('safe')],
      tenant,
      /operator safe/,
    ],
    [
      "only the platform's operator",
      [web, bundle, inNamespace('ops', operatorGroup())],
      { ...tenant, tenancy: { namespaces: ['shop'] } },
      /found no operator\./,
    ],
    ['a misspelt operator', [web], named('shop', 'webb'), /shop\/webb .*"web"/, 'images'],
    ['an operator out of scope', [web], { ...named('ops', 'till'), targets: { namespaces: ['shop'] } }],
    ['a misspelt namespace', [web], { tenancy: { namespaces: ['shop', 'shpo'] } }, /namespace shpo/],
    ['a namespace out of scope', [web], { tenancy: { namespaces: ['blog'] }, targets: { namespaces: ['shop'] } }],
  ]) {
    it(`${reason ? 'counts' : 'does not count'} with ${situation}`, () => {
      const config = parseConfig(settings);
      const snapshot = snapshotOfExample(documents(objects), []);
      const plan = planChecks(checks, config, expression ?? 'tenancy, images');
      const reasons = unseenTenancy(passesOver(snapshot, config), plan, config).map((each) => each.reason);
      expect(reasons).to.have.length(reason ? 1 : 0);
      if (reason) expect(reasons[0]).to.match(reason);
      const { verdict } = certifySnapshot(snapshot, { catalog: checks, config, plan });
      expect(verdict).to.equal(reason ? 'incomplete' : 'certified');
    });
  }
});
