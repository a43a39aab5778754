import { dirname } from 'node:path';
import { expect } from 'chai';
import { locateProgram } from '../scripts/programs.ts';
import { documents } from './support/checks.ts';
import { useEmptyCluster } from './support/cluster.ts';
import { workspace } from './support/command.ts';
import { kubectl } from './support/kubectl.ts';
import { clusterObject, controller, deployment, object, PINNED, podSpec, withMetadata } from './support/objects.ts';

const container = (more = {}) => ({
  ports: [{ containerPort: 80 }],
  resources: { requests: { cpu: 0.5, memory: '1024Mi' } },
  env: [{ name: 'DB_PASSWORD', value: 'hunter-1' }],
  readinessProbe: { httpGet: { port: 80 } },
  ...more,
});
const job = (more) =>
  object('batch/v1', 'Job', 'migrate', {
    spec: { template: { spec: podSpec({ restartPolicy: 'Never', hostNetwork: false }, container(more)) } },
  });
const settings = (colour) => object('v1', 'ConfigMap', 'settings', { immutable: true, data: { colour } });
const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
const store = controller('StatefulSet', 'store');
const crd = (size) =>
  clusterObject('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets.example.com', {
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: 'object', properties: { size } } },
        },
      ],
    },
  });
const RELEASE = [
  deployment('web', {}, container({ args: ['--fast'] })),
  job({ args: ['up'] }),
  settings('CANARY-red'),
  { ...store, spec: { ...store.spec, volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }] } },
  object('v1', 'Service', 'web', { spec: { type: 'NodePort', selector: { app: 'web' }, ports: [{ port: 80 }] } }),
  object('v1', 'PersistentVolumeClaim', 'data', { spec: claim }),
  object('v1', 'Secret', 'login', { stringData: { word: 'CANARY' } }),
  object('rbac.authorization.k8s.io/v1', 'RoleBinding', 'web', {
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' },
    subjects: [{ kind: 'Group', name: 'staff' }],
  }),
];
const INSTALLERS = {
  client: ['apply'],
  server: ['apply', '--server-side', '--field-manager=kustomize-controller'],
  helm3: ['create', '--field-manager=helm'],
};

describe('--against cluster', () => {
  const plane = useEmptyCluster();
  const inNamespace = (namespace, objects) =>
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }).replaceAll('"shop"', `"${namespace}"`);

  async function against(namespace, objects, ...args) {
    const place = workspace({ 'new.yaml': inNamespace(namespace, objects) });
    const flags = [
      '--against',
      'cluster',
      '--kubeconfig',
      plane.kubeconfig,
      '--checks',
      'upgrade',
      '--save-snapshot',
      's.jsonl',
    ];
    const { status, report, stderr } = await place.run(['--from', 'new.yaml', ...flags, ...args]);
    expect(report, stderr).not.to.equal(undefined);
    return {
      status,
      place,
      changes: report.change.objects.map(({ change, name, paths }) => [change, name, ...paths].join(' ')),
      failed: report.checks.flatMap(({ id, objects }) =>
        objects.flatMap(({ status, name }) => (status === 'non-compliant' ? `${id} ${name}` : [])),
      ),
      reasons: report.checks.map(({ reason }) => reason).join(),
    };
  }

  for (const [namespace, command] of Object.entries(INSTALLERS)) {
    describe(`after "kubectl ${command.join(' ')}"`, () => {
      before(() => {
        kubectl(plane, ['create', 'namespace', namespace]);
        kubectl(plane, [...command, '-f', '-'], inNamespace(namespace, RELEASE));
        const sidecar = {
          spec: { replicas: 5, template: { spec: { containers: [{ name: 'proxy', image: PINNED }] } } },
        };
        kubectl(plane, ['patch', '-n', namespace, 'deployment/web', '-p', JSON.stringify(sidecar)]);
        kubectl(plane, ['annotate', '-n', namespace, 'service/web', 'owner=ops']);
      });

      it('takes no field of the server or of another manager for a change', async () => {
        const { status, changes } = await against(namespace, RELEASE);
        expect([status, changes]).to.eql([0, []]);
      });

      it('knows that only server-side apply refuses to leave the default strategy', async () => {
        const [web] = RELEASE;
        const { failed } = await against(namespace, [
          { ...web, spec: { ...web.spec, strategy: { type: 'Recreate' } } },
        ]);
        expect(failed).to.eql(namespace === 'server' ? ['upgrade-immutable web'] : []);
      });

      it('sees a field that is left out and a redacted value that differs', async () => {
        const next = [deployment('web', {}, container()), job(), settings('CANARY-blue'), deployment('till')];
        const { status, changes, failed, place } = await against(namespace, next);
        expect(changes.map((text) => text.replace(/\[\d]/, '[]'))).to.eql([
          'modified settings data.colour',
          'added till',
          'modified web spec.template.spec.containers[].args',
          'modified migrate spec.template.spec.containers[].args',
        ]);
        expect([status, failed]).to.eql([1, ['upgrade-immutable settings', 'upgrade-immutable migrate']]);
        expect(place.read('s.jsonl')).not.to.match(/CANARY|hunter|StatefulSet/);
      });
    });
  }

  it("reads the custom resources of the input's CRDs, and can be verified", async () => {
    kubectl(plane, ['apply', '-f', '-'], documents([crd({ type: 'integer' })]));
    kubectl(plane, ['wait', '--for=condition=Established', 'crd/widgets.example.com']);
    kubectl(
      plane,
      ['apply', '-f', '-'],
      inNamespace('default', [object('example.com/v1', 'Widget', 'big', { size: 9 })]),
    );
    expect((await against('default', [crd({ type: 'integer' })])).changes).to.eql([]);
    const { failed, place } = await against('default', [crd({ type: 'integer', maximum: 5 })]);
    expect(failed.map((text) => text.split(' ')[0])).to.eql(['upgrade-crd-compatible', 'upgrade-stored-objects']);
    expect((await place.cli(['verify', 'out/report.json', '--from', 's.jsonl'])).status).to.equal(0);
  });

  it('compares a chart under the name of its release, and is incomplete without that', async () => {
    const named = (name, more) => withMetadata(job(more), { name: `${name}-migrate`, namespace: 'default' });
    kubectl(plane, ['apply', '-f', '-'], documents([named('shop')]));
    const { run } = workspace({
      'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'chart/templates/job.yaml': documents([named('{{ .Release.Name }}', { args: ['again'] })]),
    });
    const flags = ['--from', 'chart', '--against', 'cluster', '--kubeconfig', plane.kubeconfig, '--checks', 'upgrade'];
    const env = { PATH: dirname(locateProgram('helm')) };
    const unnamed = await run(flags, { env });
    expect([unnamed.status, unnamed.stdout.includes('Give it with --release')]).to.eql([3, true]);
    expect((await run([...flags, '--release', 'shop'], { env })).status).to.equal(1);
  });

  it('is incomplete if it may not read an object, and for an immutable Secret', async () => {
    const refused = await against('default', [job()], '--as', 'nobody');
    expect([refused.status, refused.changes]).to.eql([3, []]);
    expect(refused.reasons).to.include('Job default/migrate could not be read');
    const secret = await against('default', [deployment('web'), object('v1', 'Secret', 'login', { immutable: true })]);
    expect([secret.status, secret.reasons.includes('Secrets are never read')]).to.eql([3, true]);
  });
});
