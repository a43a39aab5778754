import { expect } from 'chai';
import { dump } from 'js-yaml';
import { workspace } from '../../test/support/command.ts';
import { object } from '../../test/support/objects.ts';
import { binding, policy } from '../../test/support/policies.ts';
import { UsageError } from '../support/errors.ts';
import { loadPolicies } from './policies.ts';

const yaml = (...objects) => objects.map((each) => dump(each, { noRefs: true })).join('---\n');
const load = (files) => loadPolicies([workspace(files).folder]);
const good = policy('team', 'true');

describe('loading policies', () => {
  it('reads a folder, with lists, and keeps only what the policies depend on', async () => {
    const secret = object('v1', 'Secret', 'limits', { stringData: { a: 'hunter2' } });
    const { checks, objects } = await load({
      'a.json': JSON.stringify({
        kind: 'List',
        items: [policy('a', 'true', { paramKind: { apiVersion: 'v1', kind: 'Secret' } })],
      }),
      'more/b.yml': `\uFEFF${yaml(good, good, secret, object('v1', 'Service', 'web')).replaceAll('\n', '\r\n')}`,
      'values.yaml': 'replicas: 2',
    });
    expect(checks.map(({ id }) => id)).to.eql(['policy-a', 'policy-team']);
    expect(objects.map(({ metadata }) => metadata.name)).to.eql(['a', 'team', 'limits']);
    expect(JSON.stringify(objects)).not.to.contain('hunter2');
  });

  it('takes the policies of an earlier report', async () => {
    const report = { apiVersion: 'kube-certify/v1', kind: 'Report', policies: [good], checks: [] };
    expect((await load({ 'report.json': JSON.stringify(report) })).objects).to.eql([good]);
  });

  const withoutParams = policy('team', 'params.a == 1');
  for (const [fault, text, ...messages] of [
    [
      'an expression that does not parse',
      yaml(policy('team', 'true &&\nobject.a >> 1')),
      'in.yaml:17: The policy team has a fault in spec.validations[0].expression, at line 2, column 11',
      '  object.a >> 1\n            ^',
    ],
    ['a variable that is not defined', yaml(policy('team', 'variables.a')), 'variables.a is not defined'],
    ['params without a paramKind', yaml(withoutParams), 'params is not defined'],
    ['a misspelt key', yaml(policy('team', 'true', { matchCondition: [] })), 'Did you mean "matchConditions"?'],
    ['a misspelt operation', yaml(good).replace('CREATE', 'create'), 'in.yaml:13', 'Did you mean "CREATE"?'],
    ['a misspelt kind', yaml(good, { ...good, kind: 'AdmissionPolicy' }), 'needs "apiVersion: admission'],
    ['a missing "---"', yaml(good) + yaml(good), 'stands twice'],
    ['two policies of one name', yaml(good, policy('team', 'false')), 'Keep one.'],
    ['a binding of no policy', yaml(good, binding('teams')), 'Did you mean "team"?'],
    ['no policy', yaml(object('v1', 'Service', 'web')), 'no ValidatingAdmissionPolicy'],
    ['broken YAML', 'a: [', 'Cannot read the policies at'],
  ]) {
    it(`refuses ${fault}`, async () => {
      const error = await load({ 'in.yaml': text }).catch((thrown) => thrown);
      expect(error).to.be.instanceOf(UsageError);
      for (const message of messages) expect(error.message).to.contain(message);
    });
  }
});
