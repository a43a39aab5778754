import { expect } from 'chai';
import { checks } from '../../suites/index.ts';
import { certifyText, documents } from '../../test/support/checks.ts';
import { clusterObject, deployment, DIGEST, object, PINNED, pod } from '../../test/support/objects.ts';
import { checksOfReport } from '../run/policies.ts';
import { compareReports, verdictOnNew } from './compare.ts';

const named = (id) => checks.filter((check) => check.id === id);
const gate = (earlier, later) => verdictOnNew(later, compareReports(earlier, later));
const gateOf =
  (selected, config = {}) =>
  (before, after) =>
    gate(...[before, after].map((objects) => certifyText(selected, documents([objects].flat()), config)));
const [KNOWN, NEW] = ['certified', 'not-certified'];

describe('a baseline', () => {
  const mounting = (path, name = 'host') => deployment('web', { volumes: [{ name, hostPath: { path } }] });

  it('knows a host path only while it is the same', () => {
    const after = gateOf(named('pod-security-baseline'));
    expect(after(mounting('/var/log'), mounting('/var/log'))).to.equal(KNOWN);
    expect(after(mounting('/var/log'), mounting('/'))).to.equal(NEW);
  });

  it('does not call a finding fixed that got worse', () => {
    const [earlier, later] = ['/var/log', '/'].map((path) =>
      certifyText(named('pod-security-baseline'), documents([mounting(path)])),
    );
    expect(compareReports(earlier, later).fixed).to.eql([]);
  });

  it('knows another tag of an image, and not another registry', () => {
    const running = (image) => deployment('web', {}, { image });
    const after = gateOf(named('images-allowed-registry'), { images: { allowedRegistries: ['quay.io'] } });
    expect(after(running('old.example:5000/web:1'), running(`old.example:5000/web:2@${DIGEST}`))).to.equal(KNOWN);
    expect(after(running('old.example:5000/web:1'), running('old.example:5001/web:1'))).to.equal(NEW);
  });

  describe('of a role', () => {
    const granting = (rule, ...names) => [
      clusterObject('rbac.authorization.k8s.io/v1', 'ClusterRole', 'web', {
        rules: [{ apiGroups: [''], resources: ['secrets'], verbs: ['get'], ...rule }],
      }),
      clusterObject('rbac.authorization.k8s.io/v1', 'ClusterRoleBinding', 'web', {
        roleRef: { kind: 'ClusterRole', name: 'web' },
        subjects: ['ann', ...names].map((name) => ({ kind: 'User', name })),
      }),
    ];
    const after = gateOf(named('rbac-secret-access'));

    for (const [what, narrow, wide] of [
      ['verbs', granting({}), granting({ verbs: ['get', 'list'] })],
      ['wildcards', granting({}), granting({ verbs: ['*'], resources: ['*'], apiGroups: ['*'] })],
      ['subjects', granting({}), granting({}, 'bob')],
    ]) {
      it(`knows fewer ${what}, and not more`, () =>
        expect([after(wide, narrow), after(narrow, wide)]).to.eql([KNOWN, NEW]));
    }
  });

  it('knows the containers that broke a policy, and no others', () => {
    const policy = clusterObject('admissionregistration.k8s.io/v1', 'ValidatingAdmissionPolicy', 'limits', {
      spec: {
        matchConstraints: {
          resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
        },
        validations: [{ expression: 'object.spec.containers.all(c, has(c.resources.limits))' }],
      },
    });
    const after = gateOf(checksOfReport([policy]));
    const limited = { resources: { limits: { memory: '1Gi' } } };
    const having = (...names) =>
      pod('web', { containers: names.map((name) => ({ name, image: PINNED, ...(name === 'sound' && limited) })) });
    expect(after(having('main'), having('main', 'helper'))).to.equal(NEW);
    expect(after(having('main'), having('sound', 'main'))).to.equal(KNOWN);
    expect(after(having('main', 'helper'), having('helper'))).to.equal(KNOWN);
  });

  it('knows a missing label whatever becomes of the others', () => {
    const labelled = (version) => deployment('web', {}, {}, { labels: { version } });
    expect(gateOf(named('labels-required'))(labelled('a'), labelled('b'))).to.equal(KNOWN);
  });

  it('knows an unseen application while it is declared alike, unless it was accepted', () => {
    const release = (values, name = 'cache') =>
      object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, { spec: { values } });
    const selected = named('pod-security-baseline');
    const after = gateOf(selected);
    const before = [deployment('web'), release({ replicas: 1 })];
    expect(after(before, [deployment('till'), ...before])).to.equal(KNOWN);
    expect(after(before, [before[0], release({ replicas: 2 })])).to.equal('incomplete');
    expect(after(before, [...before, release({ replicas: 1 }, 'queue')])).to.equal('incomplete');
    const accepted = certifyText(selected, documents(before), { acceptUnseen: [{ reason: 'For now' }] });
    expect(gate(accepted, certifyText(selected, documents(before)))).to.equal('incomplete');
  });

  describe('of an earlier release', () => {
    const asOf = (version, report) => {
      for (const finding of report.checks.flatMap(({ objects }) => objects)) delete finding.values;
      return { ...report, tool: { ...report.tool, version } };
    };

    it('knows a host path by its reason', () => {
      const on = (path) => certifyText(named('pod-security-baseline'), documents([mounting(path)]));
      expect(['/var/log', '/'].map((path) => gate(asOf('0.2.0', on('/var/log')), on(path)))).to.eql([KNOWN, NEW]);
    });

    it("knows an overlay's finding in the application of a set, but not in a second overlay", () => {
      const within = (...names) => {
        const report = certifyText(named('pod-security-baseline'), documents([mounting('/var/log')]));
        const [check] = report.checks;
        check.objects = names.map((unit) => ({ ...check.objects[0], unit }));
        return { ...report, units: [...names, 'other'].map((name) => ({ name })) };
      };
      const earlier = asOf('0.2.0', within('apps/web'));
      expect(gate(earlier, within('sets/web'))).to.equal(KNOWN);
      expect(gate(earlier, within('apps/web', 'apps/copy'))).to.equal(NEW);
    });

    for (const [version, id] of [
      ['0.1.0', 'images-indirect-pinned'],
      ['0.2.0', 'images-digest-pinned'],
    ]) {
      it(`knows the container of a custom resource that ${version} reported under ${id}`, () => {
        const selected = [...named('images-digest-pinned'), ...named('images-indirect-pinned')];
        const on = (image) => {
          const spec = { jobTargetRef: { template: { spec: { containers: [{ name: 'main', image }] } } } };
          return certifyText(selected, documents([object('keda.sh/v1alpha1', 'ScaledJob', 'mail', { spec })]));
        };
        const earlier = asOf(version, on('example.com/mail:1'));
        const objects = earlier.checks[0].objects.map((finding) => ({ ...finding, fingerprint: 'f'.repeat(32) }));
        for (const check of earlier.checks) check.objects = check.id === id ? objects : [];
        expect([gate(earlier, on('example.com/mail:1')), gate(earlier, on('example.org/mail:1'))]).to.eql([KNOWN, NEW]);
      });
    }
  });
});
