import { expect } from 'chai';
import { installModeAllowed } from '../../../suites/operator/install-mode-allowed.ts';
import { installMode } from '../../../suites/tenancy/install-mode.ts';
import { certifyText, documents, runCheck } from '../../../test/support/checks.ts';
import { csv, operatorGroup, withMetadata } from '../../../test/support/objects.ts';
import {
  controllerOf,
  extension,
  installedCsv,
  installedGroup,
  running,
  subscription,
} from '../../../test/support/operators.ts';

const variable = (value, name = 'WATCH_NAMESPACE') => ({ name, value });
const field = (fieldPath, name = 'WATCH_NAMESPACE') => ({ name, valueFrom: { fieldRef: { fieldPath } } });
const TARGETS = field("metadata.annotations['olm.targetNamespaces']");

describe('WATCH_NAMESPACE', () => {
  const operator = (...env) => installedCsv('a', 'ops', running('manager', { env }));
  const subscribed = (...env) => subscription('ops', { installedCSV: 'a' }, { config: { env } });
  function outcome(...objects) {
    const { operators, checks } = certifyText(
      [installMode],
      documents([installedGroup('ops', 'shop', 'blog'), ...objects]),
    );
    return [operators[0].installMode, operators[0].targetNamespaces.join(), checks[0].status];
  }
  const AS_INSTALLED = ['MultiNamespace', 'blog,shop', 'passed'];
  const EVERYTHING = ['AllNamespaces', '', 'failed'];

  for (const [situation, objects, expected] of [
    ["OLM's targets", [operator(TARGETS)], AS_INSTALLED],
    ['the same targets', [operator(variable('shop, blog'))], AS_INSTALLED],
    ['fewer targets', [operator(variable('shop'))], ['SingleNamespace', 'shop', 'passed']],
    ['another target', [operator(variable('bank'))], ['SingleNamespace', 'bank', 'failed']],
    ['no value', [operator(variable(undefined))], EVERYTHING],
    ['a star', [operator(variable('*'))], EVERYTHING],
    ['the last of two', [operator(variable(''), TARGETS)], AS_INSTALLED],
    ['its own namespace', [operator(field('metadata.namespace'))], ['OwnNamespace', 'ops', 'failed']],
    [
      'another variable',
      [operator(field('metadata.namespace', 'HOME'), variable('shop,$(HOME)'))],
      ['MultiNamespace', 'ops,shop', 'failed'],
    ],
    [
      'a value from a Secret',
      [operator({ name: 'WATCH_NAMESPACE', valueFrom: { secretKeyRef: { name: 'a', key: 'b' } } })],
      [undefined, '', 'error'],
    ],
    ['a Subscription that empties it', [operator(TARGETS), subscribed(variable(''))], EVERYTHING],
    ["a Subscription that repairs the CSV's", [operator(variable('')), subscribed(TARGETS)], AS_INSTALLED],
    [
      "another operator's Subscription",
      [operator(TARGETS), { ...subscribed(variable('')), status: { installedCSV: 'b' } }],
      AS_INSTALLED,
    ],
    [
      'a Deployment that was edited',
      [operator(TARGETS), ...controllerOf(operator(), 'manager', { env: [variable('')] })],
      EVERYTHING,
    ],
  ]) {
    it(`follows ${situation}`, () => expect(outcome(...objects)).to.eql(expected));
  }

  it("follows a ClusterExtension's deploymentConfig", () => {
    const inline = { watchNamespace: 'shop', deploymentConfig: { env: [variable('')] } };
    expect(outcome(extension('1.0.0', undefined, { config: { inline } }))).to.eql(EVERYTHING);
  });

  it('pairs manifests by their names, and points at the Subscription', () => {
    const declared = (name, ...env) =>
      withMetadata(subscription('shop', undefined, { name, config: { env } }), { name, uid: undefined });
    const { findings } = runCheck(installMode, [
      declared('b', variable('')),
      declared('a'),
      csv('a.v1.0.0'),
      csv('b.v1.0.0'),
      operatorGroup({ targetNamespaces: ['blog'] }),
    ]);
    expect(findings.map(({ name, location }) => [name, location.line])).to.eql([['b.v1.0.0', 1]]);
    expect(findings[0].reason).to.include('Subscription shop/b sets WATCH_NAMESPACE');
  });

  it('does not make an install for all namespaces an allowed one', () => {
    const config = { operators: { allowedInstallModes: ['SingleNamespace'] } };
    const statusOf = (group, value) => runCheck(installModeAllowed, [group, operator(variable(value))], config).status;
    expect([statusOf(installedGroup('ops'), 'shop'), statusOf(installedGroup('ops', 'shop'), '')]).to.eql([
      'failed',
      'failed',
    ]);
  });
});
