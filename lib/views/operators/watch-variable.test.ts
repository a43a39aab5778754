import { expect } from 'chai';
import { installModeAllowed } from '../../../suites/operator/install-mode-allowed.ts';
import { installMode } from '../../../suites/tenancy/install-mode.ts';
import { certifyText, documents, runCheck } from '../../../test/support/checks.ts';
import { csv, deployment, object, operatorGroup, withMetadata } from '../../../test/support/objects.ts';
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
  const UNSEEN = [undefined, '', 'error'];
  const taking = (source, ...env) => installedCsv('a', 'ops', running('manager', { env, envFrom: [source] }));
  const settings = (data) => withMetadata(object('v1', 'ConfigMap', 'settings', { data }), { namespace: 'ops' });
  const SETTINGS = { configMapRef: { name: 'settings' } };
  const SECRET = { secretRef: { name: 'login' } };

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
      UNSEEN,
    ],
    ['a ConfigMap that has it', [taking(SETTINGS), settings({ WATCH_NAMESPACE: '' })], UNSEEN],
    ['a ConfigMap that lacks it', [taking(SETTINGS), settings({ MODE: '' })], AS_INSTALLED],
    ['a prefix', [taking({ ...SETTINGS, prefix: 'WATCH_' }), settings({ NAMESPACE: '' })], UNSEEN],
    ['a ConfigMap that is not in the input', [taking(SETTINGS)], UNSEEN],
    ['a Secret that may have it', [taking(SECRET)], UNSEEN],
    ['a variable that wins over a Secret', [taking(SECRET, TARGETS)], AS_INSTALLED],
    [
      "a Subscription's envFrom",
      [operator(), subscription('ops', { installedCSV: 'a' }, { config: { envFrom: [SECRET] } })],
      UNSEEN,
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

  it("does not take the config's word where the pod may say otherwise", () => {
    const config = { tenancy: { operators: [{ namespace: 'shop', deployment: 'a', targets: ['blog'] }] } };
    const fromKey = { name: 'WATCH_NAMESPACE', valueFrom: { configMapKeyRef: { name: 'settings', key: 'watch' } } };
    const statuses = [{}, { env: [fromKey] }, { envFrom: [SECRET] }].map(
      (container) => runCheck(installMode, [deployment('a', {}, container)], config).status,
    );
    expect(statuses).to.eql(['passed', 'error', 'error']);
  });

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
