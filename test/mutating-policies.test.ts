// MutatingAdmissionPolicies go to our rules and to the real API server.
import { expect } from 'chai';
import { parseRelease } from '../lib/kubernetes/api/releases.ts';
import { useEmptyCluster } from './support/cluster.ts';
import { objectionsTo } from './support/slips.ts';

const API = 'admissionregistration.k8s.io/v1beta1';
const rule = (more) => ({ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'], ...more });
const applying = (expression) => ({
  mutations: [{ patchType: 'ApplyConfiguration', applyConfiguration: { expression } }],
});
const patching = (expression) => ({ mutations: [{ patchType: 'JSONPatch', jsonPatch: { expression } }] });
const variable = (expression) => ({ variables: [{ name: 'made', expression }] });

const policy = (spec) => ({
  apiVersion: API,
  kind: 'MutatingAdmissionPolicy',
  metadata: { name: 'house' },
  spec: {
    matchConstraints: { resourceRules: [rule()] },
    reinvocationPolicy: 'Never',
    failurePolicy: 'Fail',
    ...applying('Object{}'),
    ...spec,
  },
});
const binding = (spec) => ({ ...policy(), kind: 'MutatingAdmissionPolicyBinding', spec });

const APPLIED = `Object{}; Object {spec: Object.spec {replicas: 1}}; Object{metadata: Object.metadata{labels: {"a": "b"}}};
  Object{spec: Object.spec{containers: object.spec.containers.map(c, Object.spec.containers{name: c.name, tty: true})}};
  Object{spec: Object.spec{volumes: [Object.spec.volumes{name: "a"}, Object.spec.volumes{name: "b"},]},};
  Object{spec: Object.spec{volumes: [Object.spec.volumes{name: "a"}, Object.spec.other{name: "b"}]}};
  Object{spec: Object.spec{volumes: [Object.spec.volumes{name: "a"}] + object.spec.volumes}};
  Object{spec: Object.spec{?hostname: object.?spec.hostname, weight: .5, sub: Object.spec.sub{}}};
  Object{spec: Object.spec{?hostname: "a"}}; Object{spec: Object.spec{?hostname: object.spec.hostname}};
  has(object.spec) ? Object{a: 1} : Object{}; has(object.spec) ? Object{} : object; has(object.spec) ? Object{} : null;
  Object{a: Object{b: 1}.b}; Object{a: Object{} == Object{}}; Object{a: has(Object{}.b)}; Object{a: "Object{"};
  Object{metadata: Object.metadata{namespace: "a"}}; Object{a: {namespace: 1}}; Object{a: 1, a: 2};
  Object{a: authorizer.path("/").check("get").allowed()}; Object{a: request.name}; Object{a: request.nam};
  Object{a: params.b}; Object{a: variables.b}; Object{a: objekt.b}; Object{a: "x".sise()}; Object{a: {"b": 1, "c": "d"}};
  Object{a: 1; Object{a: 1}}; Object{a: 1 b: 2}; Object{a = 1}; Object{"a": 1}; Object{a.b: 1}; Object{a: {b: 1}};
  Object.spec{}; [Object{}]; {"spec": {}}; object; dyn(Object{}); JSONPatch{}; true; null;
  object{}; Objekt{}; Object{spec: spec{a: 1}}; Object{a: google.protobuf.Int64Value{value: 1}}`;

const PATCHED = `[JSONPatch{op: "add", path: "/a", value: 1}, JSONPatch{op: "move", from: "/a", path: "/b"}];
  [JSONPatch{op: "add", path: "/metadata/labels/" + jsonpatch.escapeKey("a/b"), value: {"a": "b"}}];
  [JSONPatch{op: "add", path: "/spec/a", value: Object.spec.a{b: 1}}]; [JSONPatch{}]; []; [JSONPatch{op: object.a}];
  object.spec.containers.map(c, JSONPatch{op: "remove", path: c.name}); has(object.a) ? [JSONPatch{}] : [];
  has(object.a) ? [] : [JSONPatch{}]; [JSONPatch{}] + object.spec.more; object.spec.more + [JSONPatch{}];
  [JSONPatch{}] + object.spec.containers.map(c, JSONPatch{}); [[JSONPatch{}]].flatten();
  object.a.transformList(i, c, JSONPatch{path: string(i)}); [JSONPatch{}].filter(p, p.op == "add");
  [?optional.of(JSONPatch{})]; [JSONPatch{?from: object.?a}];
  [JSONPatch{}].filter(p, p.opp == "add"); [JSONPatch{op: "add", pth: "/a"}]; [JSONPatch{op: 1}]; JSONPatch{op: "add"};
  [{"op": "add", "path": "/a"}]; [Object{}]; [JSONPatch{}, Object{}]; object.spec.patches; [JSONPatch{op: add}];
  [JsonPatch{op: "add"}]; [JSONPatch{op: "add"} JSONPatch{op: "add"}]`;

const each = (text) => text.split(/;\s+/);

const CASES = [
  ...[
    ...each(APPLIED).map(applying),
    ...each(PATCHED).map(patching),
    { ...applying('Object{a: params.b}'), paramKind: { apiVersion: 'v1', kind: 'ConfigMap' } },
    { ...applying('Object{a: variables.made}'), ...variable('object.spec') },
    { ...applying('variables.made'), ...variable('Object{}') },
    { ...patching('variables.made'), ...variable('[JSONPatch{}]') },
    variable('Object.spec{a: 1}'),
    variable('[JSONPatch{}]'),
    { matchConditions: [{ name: 'a', expression: 'Object{} == Object{}' }] },
    { mutations: undefined },
    { mutations: [] },
    { mutations: [{ applyConfiguration: { expression: 'Object{}' } }] },
    { mutations: [{ patchType: 'Merge', applyConfiguration: { expression: 'Object{}' } }] },
    { mutations: [{ patchType: 'JSONPatch', applyConfiguration: { expression: 'Object{}' } }] },
    { mutations: [{ ...applying('Object{}').mutations[0], jsonPatch: { expression: '[JSONPatch{}]' } }] },
    applying(''),
    patching(undefined),
    { reinvocationPolicy: undefined },
    { reinvocationPolicy: 'Always' },
    { failurePolicy: undefined },
    { matchConstraints: undefined },
    { matchConstraints: {} },
    ...['DELETE', 'CONNECT', '*'].map((verb) => ({
      matchConstraints: { resourceRules: [rule({ operations: [verb] })] },
    })),
    { matchConstraints: { resourceRules: [rule()], excludeResourceRules: [rule({ operations: ['DELETE'] })] } },
  ].map(policy),
  ...[
    { policyName: 'house' },
    { policyName: 'House' },
    {},
    undefined,
    { policyName: 'house', paramRef: { name: 'a' } },
    { policyName: 'house', paramRef: { name: 'a', parameterNotFoundAction: 'Deny' } },
    { policyName: 'house', matchResources: { resourceRules: [rule({ operations: ['DELETE'] })] } },
  ].map(binding),
];

describe('a MutatingAdmissionPolicy in a manifest', () => {
  const plane = useEmptyCluster(['--feature-gates=MutatingAdmissionPolicy=true', `--runtime-config=${API}=true`]);

  it('is refused where the server refuses it, and nowhere else', async () => {
    const release = parseRelease((await plane.request('GET', '/version')).body.gitVersion);
    const objections = objectionsTo(CASES, [], release);
    const differences = [];
    let accepted = 0;
    for (const [index, object] of CASES.entries()) {
      const resource = `${object.kind.toLowerCase().replace(/y$/, 'ie')}s`;
      const { code, body } = await plane.request('POST', `/apis/${API}/${resource}?dryRun=All`, object);
      const [ours] = objections[index];
      if (code === 201) accepted += 1;
      if ((code === 201) === Boolean(ours))
        differences.push(`${JSON.stringify(object.spec?.mutations ?? object.spec)}: ${ours?.reason ?? body.message}`);
    }
    expect(differences).to.eql([]);
    expect(accepted).to.be.within(CASES.length / 4, (CASES.length * 3) / 4);
  });
});
