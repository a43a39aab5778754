import { expect } from 'chai';
import { certifyFrozen, exampleOf, runCheck } from '../../test/support/checks.ts';
import { family, revision } from '../../test/support/families.ts';
import { clusterObject, csv, deployment, node, object, observed, pod, template } from '../../test/support/objects.ts';
import { retiredDomain } from './retired-domain.ts';

const OLD = 'old.example.com/rack';
const MOVE = { from: 'old.example.com', to: 'example.io' };

describe('labels-retired-domain', () => {
  const run = (objects, retiredDomains = [MOVE], targets = {}) =>
    runCheck(retiredDomain, objects, { labels: { retiredDomains }, targets });
  const custom = (spec, rest = {}) => object('fabric.example.io/v1', 'Engine', 'e', { spec, ...rest });
  const map = { [OLD]: 'r1' };
  const terms = [{ key: OLD, operator: 'Exists' }];
  const podAffinity = (term) => ({
    affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } },
  });
  const fieldRef = { fieldPath: `metadata.annotations['${OLD}']` };

  for (const [holder, end] of [
    [pod('p', {}, {}, { labels: map }), `metadata.labels["${OLD}"]`],
    [pod('p', {}, {}, { annotations: map }), `metadata.annotations["${OLD}"]`],
    [pod('p', {}, {}, { finalizers: ['a/b', OLD] }), 'metadata.finalizers[1]'],
    [deployment('d', { nodeSelector: map }), `spec.template.spec.nodeSelector["${OLD}"]`],
    [pod('p', { tolerations: terms }), 'spec.tolerations[0].key'],
    [pod('p', podAffinity({ topologyKey: OLD })), '[0].topologyKey'],
    [pod('p', podAffinity({ topologyKey: 'a', mismatchLabelKeys: [OLD] })), 'mismatchLabelKeys[0]'],
    [
      pod('p', podAffinity({ topologyKey: 'a', namespaceSelector: { matchExpressions: terms } })),
      'matchExpressions[0].key',
    ],
    [pod('p', {}, { env: [{ name: 'RACK', valueFrom: { fieldRef } }] }), 'env[0].valueFrom.fieldRef.fieldPath'],
    [pod('p', { volumes: [{ name: 'v', downwardAPI: { items: [{ path: 'a', fieldRef }] } }] }), 'fieldRef.fieldPath'],
    [node('n', {}, { spec: { taints: [{ key: OLD, effect: 'NoSchedule' }] } }), 'spec.taints[0].key'],
    [object('v1', 'Service', 's', { spec: { selector: map } }), `spec.selector["${OLD}"]`],
    [
      clusterObject('storage.k8s.io/v1', 'StorageClass', 'c', {
        allowedTopologies: [{ matchLabelExpressions: terms }],
      }),
      'matchLabelExpressions[0].key',
    ],
    [
      clusterObject('rbac.authorization.k8s.io/v1', 'ClusterRole', 'r', {
        aggregationRule: { clusterRoleSelectors: [{ matchLabels: map }] },
      }),
      `matchLabels["${OLD}"]`,
    ],
    [
      csv('c', { install: { spec: { deployments: [{ name: 'd', label: map, spec: { template: template('d') } }] } } }),
      `deployments[0].label["${OLD}"]`,
    ],
    [custom({ workers: [{ podLabels: map }] }), `spec.workers[0].podLabels["${OLD}"]`],
    [custom({ labelSelector: `a=b,!${OLD}` }), 'spec.labelSelector'],
    [custom({ startupTaints: [`${OLD}:NoSchedule`] }), 'spec.startupTaints[0]'],
    [custom({ requirements: terms }), 'spec.requirements[0].key'],
    [custom({ targetLabels: [OLD] }), 'spec.targetLabels[0]'],
    [pod('p', {}, { args: [`--node-selector=${OLD}=r1`] }), 'args[0]'],
    [pod('p', {}, { command: ['manager', '--topology-key', OLD] }), 'command[2]'],
    [pod('p', {}, { command: ['sh', '-c', `kubectl label node a ${OLD}-`] }), 'command[2]'],
    [pod('p', {}, { env: [{ name: 'RACK_LABEL_KEY', value: OLD }] }), 'env[0].value'],
    [pod('p', {}, {}, { annotations: { 'a.io/node-selector': `${OLD}=r1` } }), '["a.io/node-selector"]'],
    [pod('p', {}, {}, { annotations: { 'a.io/defaultTolerations': JSON.stringify(terms) } }), 'Tolerations"]'],
    [pod('p', {}, {}, { annotations: { placement: `a=b,${OLD}=r1` } }), 'annotations.placement'],
    [custom({ extraArgs: { 'node-labels': `${OLD}=r1` } }), 'node-labels'],
    [custom({ env: { RACK: OLD } }), 'spec.env.RACK'],
    [object('v1', 'ConfigMap', 'c', { data: { config: `nodeSelector:\n  ${OLD}: r1\n` } }), 'data.config'],
  ]) {
    it(`finds a key in a ${holder.kind}'s ${end}`, () => {
      const { findings } = run([holder]);
      expect(findings.map(({ path, fields }) => [path.slice(-end.length), fields])).to.eql([
        [end, { key: [OLD], replacement: ['example.io/rack'] }],
      ]);
    });
  }

  it('takes no address, prose, API group, lookalike or status for a key', () => {
    const labels = {
      'bold.example.com/a': 'b',
      'old.example.com.au/a': 'b',
      'old.example.com': 'b',
      'old-example.com/a': 'b',
    };
    const objects = [
      pod('p', {}, { env: [{ name: 'DOCS_URL', value: OLD }] }, { labels, annotations: { note: `Set ${OLD}=r1` } }),
      object('old.example.com/v1', 'Engine', 'e', { spec: { group: 'old.example.com' }, status: { labels: map } }),
    ];
    expect(run(objects).status).to.equal('passed');
  });

  for (const [metadata, moves, replacement] of [
    [{ labels: { 'gpu.old.example.com/a': '' } }, [MOVE], 'gpu.example.io/a'],
    [{ annotations: { 'Old.Example.com/A': '' } }, [MOVE], 'example.io/A'],
    [{ finalizers: ['cleanup.old.example.com'] }, [MOVE], 'cleanup.example.io'],
    [{ labels: map }, [{ from: 'example.com', to: 'example.org' }, MOVE], 'example.io/rack'],
    [{ labels: map }, [MOVE, { from: 'example.io', to: 'example.org' }], 'example.org/rack'],
    [{ labels: map }, [MOVE, { from: MOVE.to, to: MOVE.from }], 'example.io/rack'],
    [{ labels: map }, [{ from: 'example.com', to: 'old.example.com' }], undefined],
  ]) {
    it(`gives ${replacement ?? 'nothing'} for ${JSON.stringify(metadata)} after ${moves.map(({ from, to }) => `${from} → ${to}`)}`, () =>
      expect(run([pod('p', {}, {}, metadata)], moves).findings[0]?.fields.replacement[0]).to.equal(replacement));
  }

  it('cannot judge a ConfigMap of whose data the snapshot recorded no keys', () => {
    const { snapshot, config } = exampleOf(retiredDomain, 'passing');
    const entries = [{ object: object('v1', 'ConfigMap', 'c') }];
    expect(certifyFrozen([retiredDomain], { ...snapshot, entries }, config).checks[0].status).to.equal('error');
  });

  it('reports each place apart', () => {
    const { findings } = run([pod('p', { nodeSelector: map, tolerations: terms }, {}, { labels: map })]);
    expect(findings).to.have.length(3);
  });

  describe('with objects that Kubernetes made', () => {
    it('reports an inherited key once, and calls no pod with it clean', () => {
      const { findings, failing, passing } = run(family(map, { nodeSelector: map }));
      expect([findings.length, failing, passing]).to.eql([2, ['Deployment/shop/web'], []]);
    });

    it('reports a flag at the workload, and not at its pods', () => {
      const containers = [{ name: 'main', image: 'web:1', args: [`--selector=${OLD}`] }];
      expect(run(family({}, { containers })).failing).to.eql(['Deployment/shop/web']);
    });

    it("blames a pod for a key that its template lacks, even if the workload's own labels have it", () => {
      const [top, replicaSet, first, second] = family();
      for (const { metadata } of [top, replicaSet, first]) metadata.labels = { ...metadata.labels, ...map };
      expect(run([top, replicaSet, first, second]).failing).to.eql(['Deployment/shop/web', 'Pod/shop/web-new-0']);
    });

    it('leaves out a past revision, but not one that still runs pods or has a finalizer', () => {
      const [stuck] = revision('stuck', 0);
      stuck.metadata.finalizers = [OLD];
      const { failing } = run([...family(), ...revision('past', 0, map), ...revision('slow', 2, map), stuck]);
      expect(failing).to.eql(['ReplicaSet/shop/web-slow', 'ReplicaSet/shop/web-stuck']);
    });

    it('reports at the highest object that the selector picks', () => {
      expect(run(family(map), [MOVE], { selector: 'pod-template-hash=new' }).failing).to.eql([
        'ReplicaSet/shop/web-new',
      ]);
    });

    it("reports a Service's labels once", () => {
      const labelled = (apiVersion, kind, name) => object(apiVersion, kind, name, { metadata: { labels: map } });
      const service = observed(labelled('v1', 'Service', 'web'));
      const copies = [
        observed(labelled('v1', 'Endpoints', 'web')),
        observed(labelled('discovery.k8s.io/v1', 'EndpointSlice', 'web-x'), service),
      ];
      expect(run([service, ...copies, observed(labelled('v1', 'Endpoints', 'lone'))]).failing).to.eql([
        'Endpoints/shop/lone',
        'Service/shop/web',
      ]);
    });
  });
});
