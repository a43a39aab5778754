// Generated CEL goes to our compiler and to the real API server. ROUNDS=10 tries ten times as much.
import { expect } from 'chai';
import { parseRelease } from '../lib/kubernetes/api/releases.ts';
import { compile } from '../lib/kubernetes/cel/compile/checker.ts';
import { estimatedCost } from '../lib/kubernetes/cel/compile/cost.ts';
import { typeOfSchema } from '../lib/kubernetes/cel/compile/schema-types.ts';
import { expressionsOf } from './support/cel-expressions.ts';
import { useEmptyCluster } from './support/cluster.ts';
import { crd } from './support/crds.ts';
import { collectionPath } from './support/load-objects.ts';
import { policy } from './support/policies.ts';
import { objectionsTo } from './support/slips.ts';

const ROUNDS = Number(process.env.ROUNDS ?? 1);
const COST_LIMIT = 10_000_000;

const text = (maxLength) => ({ type: 'string', maxLength });
const listOf = (items, maxItems) => ({ type: 'array', items, maxItems });
const struct = (properties, more = {}) => ({ type: 'object', properties, ...more });
const ruled = (schema, ...validations) => ({ ...schema, 'x-kubernetes-validations': validations });

const SELF = struct({
  name: text(20),
  notes: text(),
  mode: { type: 'string', enum: ['fast', 'careful'] },
  namespace: text(63),
  'max-age': { type: 'string', format: 'duration' },
  port: { 'x-kubernetes-int-or-string': true, maxLength: 15 },
  size: { type: 'integer' },
  on: { type: 'boolean' },
  hosts: listOf(text(30), 8),
  tags: listOf(text(5)),
  labels: { type: 'object', additionalProperties: text(10), maxProperties: 4 },
  routes: listOf(struct({ path: text(40), peers: listOf(text(7), 3) }, { required: ['path'] }), 5),
  tls: struct({ secret: text(9) }),
  free: { 'x-kubernetes-preserve-unknown-fields': true },
});

const OF_RULES = {
  bool: `self.on; has(self.tls.secret); has(self.free); self.tls == oldSelf.tls; self.tls != null; self.tls == self.routes[0];
    self.max__dash__age < duration('1h'); self.routes.all(r, r.peers.all(p, r.path.contains(p) && <bool>));
    self.routes.filter(r, <bool>).all(r, r.path.contains(<string>)); self.routes.map(r, r.peers).all(p, <string> in p);
    self.port; type(self.port) == int`,
  int: 'self.size; self.port; self.routes.size(); self.sise',
  string: 'self.name; self.notes; self.mode; self.namespace; self.__namespace__; self.port; self.routes[0].path',
  strings: 'self.hosts; oldSelf.hosts; self.tags; self.routes[0].peers; self.routes.map(r, r.path)',
  map: 'self.labels',
  optional: 'self.?name; self.?tls.secret; self.tls.?secret',
};

const OF_POLICIES = {
  bool: `true; object.spec.paused; has(object.spec); request.dryRun; variables.on; params == null; has(request.uid);
    authorizer.group('').resource('pods').check(<string>).allowed(); authorizer.requestResource.check('get').errored();
    object.spec.containers.all(c, c.ready || <bool>); namespaceObject != null`,
  int: 'object.spec.replicas; namespaceObject.metadata.generation; size(object.spec.containers)',
  string: 'object.metadata.name; request.userInfo.username; request.kind.kind; variables.name; variables.later',
  strings: 'request.userInfo.groups; object.metadata.finalizers; variables.names',
  map: 'object.metadata.labels; namespaceObject.metadata.labels',
  optional: 'object.?spec.name; request.?name; variables.maybe',
};

describe('CEL in a manifest', function () {
  this.timeout(120_000 * ROUNDS);
  const plane = useEmptyCluster();
  let release;

  before(async () => {
    release = parseRelease((await plane.request('GET', '/version')).body.gitVersion);
  });

  /** The cases on which we and the server differ. Each is known by the first number in the paths of its faults. */
  async function differences(cases, objectOf) {
    const indexIn = (path) => Number(/(?:case|\[)(\d+)/.exec(path.replace(/^spec\.versions\[0\]/, ''))?.[1]);
    const found = { refused: 0, accepted: 0, alarms: [], missed: [] };
    for (let start = 0; start < cases.length; start += 100) {
      const part = cases.slice(start, start + 100);
      const object = objectOf(part);
      const { body } = await plane.request('POST', `${collectionPath(object)}?dryRun=All`, object);
      const causes = (body.details?.causes ?? []).filter(({ message }) => !message.includes('entire OpenAPIv3'));
      const theirs = new Map(causes.map(({ field, message }) => [indexIn(field), message.slice(-300)]));
      const [objections] = objectionsTo([object], [], release);
      const ours = new Map(objections.map(({ path, reason }) => [indexIn(path), reason]));
      part.forEach((each, index) => {
        found[theirs.has(index) ? 'refused' : 'accepted'] += 1;
        if (ours.has(index) === theirs.has(index) || ours.get(index)?.includes('costliest')) return;
        const { maxItems, items = each } = each;
        const name = JSON.stringify(items['x-kubernetes-validations'] ?? each);
        found[ours.has(index) ? 'alarms' : 'missed'].push(
          [name, maxItems, ours.get(index) ?? theirs.get(index)].join(' '),
        );
      });
    }
    if (ROUNDS > 1) console.log(found);
    expect(found.alarms).to.eql([]);
    expect(Math.min(found.accepted, found.refused)).to.be.above(cases.length / 10);
    return found;
  }

  const crdOf = (schemas) => crd(Object.fromEntries(schemas.map((schema, index) => [`case${index}`, schema])));

  it("is refused in a CRD's rule as the server refuses it", async () => {
    const rules = expressionsOf('bool', OF_RULES, 200 * ROUNDS, 1).map((rule) => ruled(SELF, { rule }));
    const { missed, refused } = await differences(rules, crdOf);
    expect(missed.length).to.be.below(refused / 50);
  });

  it('costs exactly what the server estimates', async () => {
    const self = typeOfSchema(SELF, release);
    // The longest list of such values that the limit allows, and one that is longer by one.
    const cases = expressionsOf('bool', OF_RULES, 200 * ROUNDS, 2).flatMap((rule) => {
      const { checked } = compile(rule, { self, oldSelf: self }, release, ['bool']);
      const most = checked && !rule.includes('oldSelf') && Math.floor(COST_LIMIT / estimatedCost(checked, self));
      return most > 0 && most < Infinity ? [most, most + 1].map((count) => listOf(ruled(SELF, { rule }), count)) : [];
    });
    const { missed, refused } = await differences(cases, crdOf);
    expect(missed.length).to.be.below(refused / 50);
  });

  it("is judged with the rule's other fields and its place in the schema", async () => {
    const unchanged = { rule: 'self == oldSelf' };
    const keyed = { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['a'] };
    const cases = [
      ruled(text(), { rule: 'true', messageExpression: "'not ' + self" }),
      ruled(text(), { rule: 'true', messageExpression: 'self.size()' }),
      ruled(SELF, { rule: 'true', messageExpression: "'size ' + string(self.size)" }),
      ruled(text(), { rule: 'oldSelf.orValue(self) == self', optionalOldSelf: true }),
      ruled(text(), { ...unchanged, optionalOldSelf: true }),
      ruled(text(), { rule: 'true', optionalOldSelf: false }),
      listOf(ruled(text(3), unchanged), 3),
      { ...listOf(struct({ a: ruled(text(3), unchanged) }, { required: ['a'] }), 3), ...keyed },
      listOf(ruled(text(), { rule: "self.contains('a')" })),
      listOf(ruled(text(10), { rule: "self.contains('a')" })),
      listOf(listOf(ruled(text(10), { rule: "self.matches('^[a-z]+$')" }), 5)),
      ruled(SELF.properties.free, { rule: 'true' }),
      ruled(struct({}, { 'x-kubernetes-preserve-unknown-fields': true }), { rule: 'has(self.any)' }),
      ...['self.metadata.name != self.kind', 'has(self.metadata.labels)'].map((rule) =>
        ruled(struct({ a: text() }, { 'x-kubernetes-embedded-resource': true }), { rule }),
      ),
    ];
    expect((await differences(cases, crdOf)).missed).to.eql([]);
    // The server compiles no rule while one of these is wrong.
    const wordings = [
      { rule: ' ' },
      { rule: 'true ||\nfalse' },
      { rule: 'true ||\nfalse\n', message: 'no\n' },
      { message: 'a\nb' },
      { reason: 'Invalid' },
      { reason: 'FieldValueForbidden' },
      ...['.tls.secret', ".labels['a.b']", '.tls.key', 'name', '.hosts[0]'].map((fieldPath) => ({ fieldPath })),
    ];
    for (const wording of wordings) {
      const object = crdOf([ruled(SELF, { rule: 'true', ...wording })]);
      const { code } = await plane.request('POST', `${collectionPath(object)}?dryRun=All`, object);
      expect(objectionsTo([object], [], release)[0].length, JSON.stringify(wording)).to.equal(code === 201 ? 0 : 1);
    }
  });

  const variables = Object.entries({
    on: 'object.spec.replicas > 1',
    name: 'object.metadata.name',
    names: "['a']",
    maybe: 'request.?name',
  }).map(([name, expression]) => ({ name, expression }));

  for (const [field, type, count, entryOf] of [
    ['validations', 'bool', 200, (expression) => ({ expression })],
    ['validations', 'string', 50, (messageExpression) => ({ expression: 'true', messageExpression })],
    ['matchConditions', 'bool', 60, (expression, index) => ({ name: `c${index}`, expression })],
    ['auditAnnotations', 'string', 20, (valueExpression, index) => ({ key: `a${index}`, valueExpression })],
  ])
    it(`is refused in a policy's ${field} of type ${type} as the server refuses it`, async () => {
      // The server panics on an optional item of type dyn, and gives no answer.
      const cases = expressionsOf(type, OF_POLICIES, field === 'validations' ? count * ROUNDS : count, 3).filter(
        (expression) => !/\[\?\(|\{\?/.test(expression),
      );
      const { missed, refused } = await differences(cases, (part) =>
        policy('house', 'true', { variables, [field]: part.map(entryOf) }),
      );
      expect(missed.length).to.be.at.most(refused / 20);
    });
});
