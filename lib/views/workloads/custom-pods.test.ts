import { expect } from 'chai';
import fc from 'fast-check';
import { checks } from '../../../suites/index.ts';
import { certifyText, documents, subjectOf } from '../../../test/support/checks.ts';
import { controller, deployment, object, observed, PINNED, pod, template } from '../../../test/support/objects.ts';

const privileged = { securityContext: { privileged: true } };
const container = { name: 'main', image: PINNED, ...privileged };
const unsafe = template('a', {}, privileged);
const custom = (spec, apiVersion = 'example.org/v1', kind = 'Fleet') => object(apiVersion, kind, 'a', { spec });

const certify = (objects, config, test = () => true) => certifyText(checks.filter(test), documents(objects), config);
const faultsIn = (report) =>
  report.checks.flatMap(({ id, objects }) =>
    objects.flatMap((each) => (each.status === 'compliant' ? [] : { check: id, ...each })),
  );
const faultsOf = (id, objects, config) => faultsIn(certify(objects, config, (check) => check.id === id));
const pathsOf = (...args) => faultsOf(...args).map(({ path }) => path);
const isAboutPods = ({ suite }) => !['validity', 'events', 'registry', 'preflight'].includes(suite);

describe('pods in custom resources', () => {
  const embedded = (complianceType) => ({
    'policy-templates': [
      {
        objectDefinition: {
          spec: { 'object-templates': [{ complianceType, objectDefinition: pod('p', {}, privileged) }] },
        },
      },
    ],
  });

  for (const [path, resource] of Object.entries({
    'spec.jobTargetRef.template.spec.containers[0]': custom(
      { jobTargetRef: { template: unsafe } },
      'keda.sh/v1alpha1',
      'ScaledJob',
    ),
    'spec.template.spec.containers[0]': observed(custom({ template: unsafe }, 'serving.knative.dev/v1', 'Service')),
    'template.spec.containers[0]': object('v1', 'PodTemplate', 'a', { template: unsafe }),
    'spec.pools[1].podSpec.containers[0]': custom({ pools: [{}, { podSpec: unsafe.spec }] }),
    'spec.containers[1]': custom({ containers: ['other', container] }),
    'spec.containers.web': custom({ containers: { web: container } }),
    'spec.steps[0]': custom({ steps: [container] }),
    'spec.stepTemplate': custom({ stepTemplate: privileged }),
    'spec.templates[0].script': custom({ templates: [{ script: { image: PINNED, ...privileged } }] }),
    'spec.nodeSets[0].podTemplate.spec.initContainers[0]': custom({
      nodeSets: [{ podTemplate: { spec: { initContainers: [{ name: 'sysctl', ...privileged }] } } }],
    }),
    'spec.kafka.template.kafkaContainer': custom({ kafka: { template: { kafkaContainer: privileged } } }),
    'spec.agent': custom({ agent: privileged }),
    'spec.workers[0]': custom({ workers: [container] }),
    'spec.policy-templates[0].objectDefinition.spec.object-templates[0].objectDefinition.spec.containers[0]': custom(
      embedded('musthave'),
      'policy.open-cluster-management.io/v1',
      'Policy',
    ),
  })) {
    it(`finds a privileged container at ${path}`, () =>
      expect(pathsOf('pod-security-baseline', [resource])).to.eql([`${path}.securityContext.privileged`]));
  }

  it('finds settings of the pod, and contexts under other names', () => {
    const spec = {
      hostPID: true,
      volumes: [{ name: 'root', hostPath: { path: '/' } }],
      podSecurityContext: { sysctls: [{ name: 'kernel.msgmax', value: '1' }] },
      containerSecurityContext: { privileged: true },
    };
    expect(pathsOf('pod-security-baseline', [custom(spec)])).to.have.members([
      'spec.hostPID',
      'spec.volumes[0].hostPath',
      'spec.podSecurityContext.sysctls[0].name',
      'spec.containerSecurityContext.privileged',
    ]);
  });

  it('finds a template under any keys, once', () => {
    const step = fc.oneof(
      fc.constant(0),
      fc.constantFrom('a', 'spec', 'template', 'x.y/z', 'override', 'status', 'pod'),
    );
    fc.assert(
      fc.property(fc.array(step, { maxLength: 6 }), (steps) => {
        const nested = steps.reduce((inner, key) => (key === 0 ? [inner] : { [key]: inner }), unsafe);
        expect(pathsOf('pod-security-baseline', [custom({ nested })])).to.have.length(1);
      }),
      { seed: 11, numRuns: 150 },
    );
  });

  it('lets no template declare itself a part', () => {
    const web = deployment('web');
    Object.assign(web.spec.template, { written: {}, isPartial: true, moved: [], unreadable: [] });
    expect(pathsOf('access-control-requests', [web])).to.have.length(2);
  });

  it('reports an image once, a bare one too', () => {
    const spec = { steps: [{ name: 's', image: 'nginx:latest' }], exporter: { image: 'redis:7' } };
    const faults = faultsIn(certify([custom(spec)], {}, ({ suite }) => suite === 'images'));
    expect(faults.map(({ check, path }) => `${check} ${path}`)).to.have.members([
      'images-digest-pinned spec.steps[0].image',
      'images-no-floating-tag spec.steps[0].image',
      'images-indirect-pinned spec.exporter.image',
    ]);
  });

  it('blames a whole template for what it omits', () =>
    expect(pathsOf('access-control-requests', [custom({ pool: { template: template('a') } })])).to.have.length(2));

  it('asks no probe of a template whose pods end, and knows that no ReplicaSet owns them', () => {
    const job = custom({ job: { template: template('a', { restartPolicy: 'Never' }) } });
    expect(faultsOf('lifecycle-liveness-probe', [job])).to.eql([]);
    expect(faultsOf('lifecycle-pod-owner-type', [job]).map(({ status }) => status)).to.eql(['non-compliant']);
  });

  for (const [what, resource] of Object.entries({
    'a container without an image': custom({ template: { spec: { containers: [{ name: 'a', env: [] }] } } }),
    'a sidecar': custom({ containers: [{ name: 'a', image: PINNED }], tolerations: [] }),
    'a template under "override"': custom({ override: { template: template('a') } }),
    "ECK's template": custom({ podTemplate: template('a') }, 'kibana.k8s.elastic.co/v1', 'Kibana'),
    'a lone security context': custom({ securityContext: { fsGroup: 2000 } }),
    parameters: custom(
      { container: { image: PINNED, args: ['--to-image={{to}}'] }, nodeSelector: { arch: '{{arch}}' } },
      'example.org/v1',
    ),
  })) {
    it(`blames ${what} for nothing that it leaves open, in any check`, () => {
      const report = certify([resource], {}, isAboutPods);
      const faults = faultsIn(report).filter(
        ({ kind, check }) => kind !== 'Namespace' && check !== 'lifecycle-pod-scheduling',
      );
      expect([faults, report.coverage.workloads, report.coverage.unseen]).to.eql([[], 1, []]);
    });
  }

  it('blames an override for a user that its containers inherit', () =>
    expect(
      pathsOf('access-control-security-context-non-root-user-id-check', [
        custom({ securityContext: { runAsUser: 0 } }),
      ]),
    ).to.eql(['spec.securityContext.runAsUser']));

  for (const [what, resource] of Object.entries({
    'what a policy forbids': custom(embedded('mustnothave')),
    'what a policy demands': custom({ rules: [{ validate: { deny: unsafe } }] }, 'kyverno.io/v1', 'ClusterPolicy'),
    'a wildcard': custom({ allowed: { containers: [{ name: '*', image: 'quay.io/*' }] } }),
    'an anchor': custom({ mutate: { containers: [{ '(name)': 'a', image: 'nginx' }] } }),
    'a PodSecurityPolicy': custom({ hostNetwork: true }, 'policy/v1beta1', 'PodSecurityPolicy'),
    'a repository to scan': custom({ image: 'ghcr.io/a/b' }, 'image.toolkit.fluxcd.io/v1', 'ImageRepository'),
    'a status': { ...custom({}), status: { template: unsafe } },
  })) {
    it(`sees neither pod nor image in ${what}`, () => {
      const report = certify([resource], {}, ({ suite }) => suite === 'images' || suite === 'pod-security');
      expect([faultsIn(report), report.coverage.workloads]).to.eql([[], 0]);
    });
  }

  it('survives any type in any field of a part', () => {
    const key = fc.constantFrom(
      ...'containers initContainers steps container image name env envFrom ports args resources securityContext volumes tolerations affinity nodeSelector metadata labels spec template kind apiVersion'.split(
        ' ',
      ),
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(null, 1, true, 'a:1', container, unsafe),
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(key, tie('value'), { maxKeys: 4 }),
      ),
    }));
    const resources = fc.sample(fc.dictionary(key, value), { seed: 11, numRuns: 300 }).map((spec) => custom(spec));
    const reasons = certify(resources, {}, isAboutPods).checks.map(({ reason }) => reason);
    expect(reasons.filter((reason) => /itself failed/.test(reason))).to.eql([]);
  });

  it("is picked by -l through its template's labels", () => {
    const resources = [custom({ pool: { template: unsafe } })];
    expect(pathsOf('pod-security-baseline', resources, { targets: { selector: 'app=a' } })).to.have.length(1);
  });

  describe('that the config describes', () => {
    const resource = custom({ pools: [{ run: unsafe.spec }], example: unsafe, image: 'quay.io/a/b' });
    const saying = (...templates) => ({ workloads: [{ group: 'example.org', kind: 'Fleet', templates }] });

    it('are at its paths and nowhere else', () =>
      expect(pathsOf('pod-security-baseline', [resource], saying('spec.pools[*].run', 'spec.absent'))).to.eql([
        'spec.pools[0].run.containers[0].securityContext.privileged',
      ]));

    it('are none for an empty list', () =>
      expect(faultsIn(certify([resource], saying(), ({ suite }) => /^(images|pod-security)$/.test(suite)))).to.eql([]));

    it('are unseen if no path leads anywhere', () =>
      expect(certify([resource], saying('spec.pols[*].run'), isAboutPods).coverage.unseen).to.have.length(1));
  });

  describe('in a cluster', () => {
    const subjects = (id, objects) => faultsOf(id, objects).map(subjectOf);
    const owner = observed(custom({ pool: { template: unsafe } }));
    const made = (name, spec, own = privileged) => observed(pod(name, spec, own), owner);

    it('gives one finding for a template and its pods, and another for what only a pod has', () =>
      expect(subjects('pod-security-baseline', [owner, made('a-1'), made('a-2', { hostPID: true })])).to.eql([
        'Fleet/shop/a',
        'Pod/shop/a-2',
      ]));

    it('leaves the finding with a StatefulSet that was made from it', () => {
      const set = observed(controller('StatefulSet', 'a', {}, privileged), owner);
      expect(subjects('pod-security-baseline', [owner, set, observed(pod('a-0', {}, privileged), set)])).to.eql([
        'StatefulSet/shop/a',
      ]);
    });

    it('does not hide another container behind the template', () =>
      expect(
        subjects('pod-security-baseline', [owner, made('a-1', {}, { name: 'other', ...privileged })]),
      ).to.have.length(2));

    it('does not hide a workload that it did not make', () =>
      expect(subjects('pod-security-baseline', [owner, observed(deployment('b', {}, privileged))])).to.have.length(2));

    it('does not blame the template for what its controller filled in', () => {
      const requested = { resources: { requests: { cpu: '1' } } };
      const faults = faultsOf('access-control-requests', [owner, made('a-1', {}, requested)]);
      expect(faults.map(({ kind, fields }) => [kind, fields.resource])).to.eql([['Fleet', ['memory']]]);
    });
  });
});
