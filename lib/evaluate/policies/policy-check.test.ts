import { expect } from 'chai';
import { certifyText, documents } from '../../../test/support/checks.ts';
import { clusterObject, controller, deployment, object, observed, pod } from '../../../test/support/objects.ts';
import { binding, policy, rule, runPolicies } from '../../../test/support/policies.ts';
import { needsOf } from '../../views/view.ts';
import { checksOfReport } from '../../run/policies.ts';

const web = deployment('web');
const on = (...resourceRules) => ({ matchConstraints: { resourceRules } });
const namespace = (name, labels) => clusterObject('v1', 'Namespace', name, { metadata: { labels } });
const inProd = binding('p', { matchResources: { namespaceSelector: { matchLabels: { env: 'prod' } } } });
const paramKind = { apiVersion: 'v1', kind: 'ConfigMap' };
const crd = (spec = {}) =>
  clusterObject('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'geese.example.com', {
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: 'Goose', plural: 'geese' },
      versions: ['v1', 'v2'].map((name) => ({
        name,
        served: true,
        schema: { openAPIV3Schema: { properties: { size: { default: 3 } } } },
      })),
      ...spec,
    },
  });
const goose = object('example.com/v2', 'Goose', 'greta');
const outcome = (rules, objects, config) => runPolicies(rules, objects, config)[0];

describe("a policy's check", () => {
  describe('is unknown, and never passes, where it depends on', () => {
    const withPassword = deployment('web', {}, { env: [{ name: 'DB_PASSWORD', value: 'changeme' }] });
    const scaler = object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', { spec: { maxReplicas: 2 } });
    const ignoring = { failurePolicy: 'Ignore' };
    for (const [what, rules, objects] of [
      ['the user', [policy('p', "request.userInfo.username != 'a'", ignoring)], [web]],
      ['the authorizer', [policy('p', "!authorizer.group('').resource('pods').check('get').allowed()")], [web]],
      ['a credential', [policy('p', "object.spec.template.spec.containers[0].env[0].value != 'a'")], [withPassword]],
      [
        'the data of a ConfigMap',
        [policy('p', '!has(object.data)', on(rule('', 'configmaps')))],
        [object('v1', 'ConfigMap', 'a', { data: { a: 'b' } })],
      ],
      ['the function shout()', [policy('p', "'a'.shout() == 'A'", ignoring)], [web]],
      [
        'no ConfigMap named limits in namespace shop',
        [policy('p', 'true', { paramKind }), binding('p', { paramRef: { name: 'limits' } })],
        [web],
      ],
      ['no ConfigMap is among', [policy('p', '!has(params.data)', { paramKind })], [web]],
      ['the Namespace shop', [policy('p', 'false'), inProd], [web]],
      ['the Namespace shop', [policy('p', "!('env' in namespaceObject.metadata.labels)")], [web]],
      [
        'the user',
        [policy('p', 'false', { matchConditions: [{ name: 'a', expression: "request.userInfo.username == 'a'" }] })],
        [web],
      ],
      [
        'its conversion to autoscaling/v1',
        [policy('p', 'object.spec.maxReplicas < 9', on(rule('autoscaling', '*', { apiVersions: ['v1'] })))],
        [scaler],
      ],
    ]) {
      it(what, () => {
        const { status, reason } = outcome(rules, objects);
        expect([status, reason.includes(what)], reason).to.eql(['error', true]);
      });
    }
  });

  it('passes what it would admit whether or not it applies', () => {
    expect(outcome([policy('p', 'true'), inProd], [web]).status).to.equal('passed');
  });

  it("takes a namespace's labels from the input, or else from beside the policies", () => {
    const rules = [policy('p', 'false'), inProd, namespace('shop', { env: 'prod' })];
    expect(outcome(rules, [web]).status).to.equal('failed');
    expect(outcome(rules, [web, namespace('shop', { env: 'dev' })]).status).to.equal('skipped');
  });

  it('finds a custom resource by the plural of its CRD, with its defaults and in the version that the rule names', () => {
    const expression = "object.size == 3 && object.apiVersion == 'example.com/v1'";
    const geese = policy('p', expression, on(rule('example.com', 'geese', { apiVersions: ['v1'] })));
    expect(outcome([geese], [goose, crd()]).passing).to.eql(['Goose/shop/greta']);
    expect(outcome([geese, crd()], [goose]).passing).to.eql(['Goose/shop/greta']);
    expect(outcome([geese], [goose, crd({ conversion: { strategy: 'Webhook' } })]).status).to.equal('error');
  });

  it('guesses the plural of a kind whose CRD is missing', () => {
    const kinds = ['Gateway', 'GatewayClass', 'Policy', 'NetworkAttachment'];
    const named = policy('p', 'false', on(rule('example.com', ['gateways', 'policies', 'network-attachments'])));
    const { findings } = outcome(
      [named],
      kinds.map((kind) => object('example.com/v1', kind, 'a')),
    );
    expect(findings.map(({ kind }) => kind)).to.eql(['Gateway', 'NetworkAttachment', 'Policy']);
  });

  it('gives each failed validation one finding, at its field, however many bindings lead to it', () => {
    const validations = [
      { expression: 'variables.pod.value().containers.all(c, has(c.livenessProbe))', message: 'No probe' },
      { expression: 'variables.pod.hostPID.hasValue()', messageExpression: "object.kind + ' has no hostPID'" },
      { expression: 'object.spec.replicas > 1', message: 'Too few', messageExpression: 'object.nothing' },
    ];
    const variables = [{ name: 'pod', expression: 'object.spec.template.?spec' }];
    const { findings } = outcome(
      [policy('p', '', { variables, validations }), binding('p'), binding('p', {}, 'q')],
      [web],
    );
    expect(findings.map(({ path, reason, fields }) => [path, reason, fields.bindings.join()])).to.eql([
      ['spec.template.spec.containers[0].livenessProbe', 'No probe.', 'p,q'],
      ['spec.template.spec.hostPID', 'Deployment has no hostPID.', 'p,q'],
      ['spec.replicas', 'Too few.', 'p,q'],
    ]);
  });

  it('is the only one to suffer from its runaway expression', () => {
    const runaway = policy('p', 'lists.range(9999999).size() > 0', { failurePolicy: 'Ignore' });
    const objects = ['a', 'b', 'c', 'd', 'e'].map((name) => deployment(name));
    const [first, second] = runPolicies([runaway, policy('q', 'true')], objects);
    expect([first.counts.unknown, second.counts.compliant]).to.eql([5, 5]);
    expect(first.reason).to.contain('limit of 1000000 steps');
  });

  it('takes waivers, and stays advisory if its bindings only warn', () => {
    const waivers = [{ check: 'policy-p', name: 'web', reason: 'Known.' }];
    expect(outcome([policy('p', 'false')], [web], { waivers }).counts.waived).to.equal(1);
    const warning = binding('p', { validationActions: ['Warn', 'Audit'] });
    expect(outcome([policy('p', 'false'), warning], [web]).mandatory).to.equal(false);
    expect(outcome([policy('p', 'false'), warning, binding('p', {}, 'q')], [web]).mandatory).to.equal(true);
  });

  it("leaves out a Deployment's earlier ReplicaSets", () => {
    const set = (name, replicas) => {
      const { spec, ...rest } = controller('ReplicaSet', name);
      return observed({ ...rest, spec: { ...spec, replicas } }, web);
    };
    const { failing } = outcome([policy('p', 'false', on(rule('apps', '*')))], [set('old', 0), set('new', 1)]);
    expect(failing).to.eql(['ReplicaSet/shop/new']);
  });

  it('warns that a policy on pods leaves the templates in manifests unjudged', () => {
    const problemsOf = (...rules) =>
      certifyText(checksOfReport([policy('p', 'false', on(...rules))]), documents([web])).problems;
    expect(problemsOf(rule('', 'pods'))[0].message).to.contain('policy-p names pods but not deployments');
    expect(problemsOf(rule('', 'pods'), rule('apps', 'deployments'))).to.eql([]);
  });

  it('says why it matched nothing', () => {
    const reasonFor = (resourceRule) => outcome([policy('p', 'false', on(resourceRule))], [web]).reason;
    expect(reasonFor(rule('apps', 'deployment'))).to.contain('Did you mean "deployments"?');
    expect(reasonFor(rule('apps', '*', { operations: ['DELETE'] }))).to.contain('does not apply to creating');
  });

  it("gives a pod the service account 'default', as the admission plugin does", () => {
    const named = policy('p', "object.spec.serviceAccountName == 'default'", on(rule('', 'pods')));
    expect(outcome([named], [pod('a')]).status).to.equal('passed');
  });

  it('lists what its rules name, and Secrets only if they are spelt out', () => {
    const listedFor = (...rules) => needsOf(checksOfReport(rules)[0].inputs).map(({ type }) => type.resource ?? type);
    expect(listedFor(policy('p', 'true'))).to.eql(['deployments']);
    expect(listedFor(policy('p', 'true'), inProd)).to.eql(['deployments', 'namespaces']);
    expect(listedFor(policy('p', 'true', on(rule('example.com', 'geese'))), crd())).to.eql(['geese']);
    expect(listedFor(policy('p', 'true', on(rule('', 'secrets'))))).to.eql(['secrets']);
    expect(listedFor(policy('p', 'true', on(rule('*', '*')))))
      .to.include.members(['roles', 'custom-kinds'])
      .but.not.include('secrets');
  });
});
