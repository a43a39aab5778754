import { expect } from 'chai';
import { checks } from '../../../suites/index.ts';
import { certifyText, documents } from '../../../test/support/checks.ts';
import { controller, deployment, object, observed, PINNED, pod, template } from '../../../test/support/objects.ts';

const onPods = checks.filter(({ id }) => /^(pod-security-baseline|images-(digest-pinned|valid-reference))$/.test(id));
const certify = (objects, config) => certifyText(onPods, documents([pod('sound'), ...objects]), config);
const custom = (kind, spec, apiVersion = 'example.org/v1') => object(apiVersion, kind, 'a', { spec });

describe('what is unseen', () => {
  const release = custom('HelmRelease', {}, 'helm.toolkit.fluxcd.io/v2');
  const trigger = (rest) => ({
    annotations: {
      'image.openshift.io/triggers': JSON.stringify([
        { fieldPath: 'spec.template.spec.containers[?(@.name=="main")].image', ...rest },
      ]),
    },
  });
  const triggered = (image) =>
    custom(
      'DeploymentConfig',
      { triggers: [{ imageChangeParams: { containerNames: ['main'] } }], template: template('a', {}, { image }) },
      'apps.openshift.io/v1',
    );

  for (const [said, unseen] of [
    ['It installs a Helm chart', release],
    ['exported from a cluster', observed(release)],
    ['values of a Helm chart', custom('HelmChartConfig', { valuesContent: 'a: 1' }, 'helm.cattle.io/v1')],
    ['oc process', observed(object('template.openshift.io/v1', 'Template', 'a', { objects: [deployment('a')] }))],
    ['no containers at spec.template.spec.containers', deployment('a', { containers: undefined })],
    ['no containers at spec.jobTargetRef.template', custom('ScaledJob', { jobTargetRef: {} }, 'keda.sh/v1alpha1')],
    ['no containers at spec.template', custom('Rollout', {}, 'argoproj.io/v1alpha1')],
    [
      'the Deployment gone',
      custom('Rollout', { workloadRef: { kind: 'Deployment', name: 'gone' } }, 'argoproj.io/v1alpha1'),
    ],
    ["Istio's injector", deployment('a', {}, { image: 'auto' })],
    ['set by an image trigger', triggered(' ')],
    ['image trigger', deployment('a', {}, {}, trigger())],
    ['the parameter "$(params.image)"', custom('Task', { steps: [{ name: 's', image: '$(params.image)' }] })],
    ['privileged is text', custom('Task', { steps: [{ image: PINNED, securityContext: { privileged: '{{p}}' } }] })],
    ['HelmRelease at spec.manifests[0] installs', custom('ManifestWork', { manifests: [release] })],
    ['as text at spec.podSpecPatch', custom('Workflow', { podSpecPatch: '{"hostPID": true}' })],
  ]) {
    it(`is a ${unseen.kind} of which it says "${said}", until the config accepts it`, () => {
      const { verdict, coverage } = certify([unseen]);
      expect([verdict, coverage.unseen.length]).to.eql(['incomplete', 1]);
      expect(coverage.unseen[0].reason).to.include(said);
      expect(certify([unseen], { acceptUnseen: [{ name: 'a', reason: 'r' }] }).verdict).to.equal('certified');
    });
  }

  for (const [what, seen] of Object.entries({
    'a trigger that has fired': observed(triggered(PINNED)),
    'a paused trigger': deployment('a', {}, {}, trigger({ paused: true })),
    'a reference to an installer': custom('Alert', {
      sources: [{ apiVersion: release.apiVersion, kind: release.kind }],
    }),
    'a patch of resources': custom('Workflow', { podSpecPatch: 'containers: [{name: main, resources: {}}]' }),
  })) {
    it(`is not ${what}`, () => expect(certify([seen]).verdict).to.equal('certified'));
  }

  it('is not an image that running pods show, which is judged there', () => {
    const gateway = observed(deployment('a', {}, { image: 'auto' }));
    const set = observed(controller('ReplicaSet', 'a', {}, { image: 'auto' }), gateway);
    const { verdict, coverage } = certify([gateway, set, observed(pod('a-1', {}, { image: 'proxy:1' }), set)]);
    expect([verdict, coverage.unseen]).to.eql(['not-certified', []]);
  });

  it('is no installer in a dump that has workloads', () =>
    expect(certify([observed(release), observed(deployment('a'))]).coverage.unseen).to.eql([]));

  it('is an installer outside the scope only if it may install into it', () => {
    const verdictInto = (namespace) => {
      const application = { metadata: { namespace: 'argocd' }, spec: { destination: { namespace } } };
      const objects = [object('argoproj.io/v1alpha1', 'Application', 'a', application)];
      return certify(objects, { targets: { namespaces: ['shop'] } }).verdict;
    };
    expect(['shop', 'ops', undefined].map(verdictInto)).to.eql(['incomplete', 'certified', 'incomplete']);
  });
});
