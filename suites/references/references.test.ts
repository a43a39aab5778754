import { expect } from 'chai';
import { snapshotOfManifests } from '../../lib/sources/files/assemble.ts';
import { readManifest } from '../../lib/sources/files/manifest.ts';
import { certifyFrozen, documents, outcomeOf, runCheck } from '../../test/support/checks.ts';
import {
  clusterObject,
  controller,
  csv,
  deployment,
  object,
  observed,
  pod,
  template,
  withMetadata,
} from '../../test/support/objects.ts';
import { declared, exist, keys, ports, unique } from './index.ts';

/** Each row is a title, the objects, and the check's status or else the path of each finding. */
function table(check, rows, judge = runCheck) {
  describe(check.id, () => {
    for (const [title, objects, expected] of rows) {
      it(title, () => {
        const { status, findings } = judge(check, objects);
        expect(
          status === 'failed' ? findings.map(({ path }) => path?.replace('spec.template.spec.', '')) : status,
        ).to.eql(expected);
      });
    }
  });
}

const service = (port, spec) =>
  object('v1', 'Service', 'web', {
    spec: { selector: { app: 'web' }, ports: [{ name: 'www', port: 80, ...port }], ...spec },
  });
const http = { ports: [{ name: 'http', containerPort: 8080 }] };
const web = deployment('web', {}, http);
const withTemplate = (target, metadata) => ({
  ...target,
  spec: { ...target.spec, template: { ...target.spec.template, metadata: { labels: { app: 'web' }, ...metadata } } },
});
const ingress = (name, port = { number: 80 }) =>
  object('networking.k8s.io/v1', 'Ingress', 'web', {
    spec: { rules: [{ http: { paths: [{ pathType: 'Prefix', backend: { service: { name, port } } }] } }] },
  });
const route = (backend) =>
  object('gateway.networking.k8s.io/v1', 'GRPCRoute', 'web', {
    spec: { rules: [{ backendRefs: [{ name: 'web', ...backend }] }] },
  });
const openShiftRoute = (targetPort) =>
  object('route.openshift.io/v1', 'Route', 'web', {
    spec: { to: { kind: 'Service', name: 'web' }, port: { targetPort } },
  });
const TARGET_PORT = ['spec.ports[0].targetPort'];
const sidecar = (restartPolicy) =>
  deployment('web', { initContainers: [{ name: 'proxy', image: 'proxy:1', restartPolicy, ...http }] });
const set = observed(controller('StatefulSet', 'web'));

table(ports, [
  ['needs the same protocol', [web, service({ targetPort: 'http', protocol: 'UDP' })], TARGET_PORT],
  ['takes the port of a sidecar', [sidecar('Always'), service({ targetPort: 'http' })], 'passed'],
  ['does not take that of an init container', [sidecar(), service({ targetPort: 'http' })], TARGET_PORT],
  [
    'is content with one of the selected workloads',
    [withTemplate(deployment('a')), web, service({ targetPort: 'http' })],
    'passed',
  ],
  [
    'takes a port that a pod gained',
    [set, observed(pod('web-0', {}, http, { labels: { app: 'web' } }), set), service({ targetPort: 'http' })],
    'passed',
  ],
  [
    'has no say where a webhook will add a container',
    [withTemplate(web, { annotations: { 'sidecar.istio.io/inject': 'true' } }), service({ targetPort: 'admin' })],
    'skipped',
  ],
  [
    'has no say on a Service that selects only a hook',
    [object('batch/v1', 'Job', 'hook', { spec: { template: template('web') } }), service({ targetPort: 'http' })],
    'skipped',
  ],
  [
    'has no say on a Service without a selector',
    [web, service({ targetPort: 'admin' }, { selector: undefined })],
    'skipped',
  ],
  [
    'looks for the port of a probe in its own container',
    [
      deployment(
        'web',
        { initContainers: sidecar('Always').spec.template.spec.initContainers },
        { startupProbe: { tcpSocket: { port: 'http' } } },
      ),
    ],
    ['containers[0].startupProbe.tcpSocket.port'],
  ],
  [
    "takes the name of a Service's port",
    [service(), ingress('web', { name: 'www' }), route({ port: 80 }), openShiftRoute('www')],
    'passed',
  ],
  [
    "refuses the container's port",
    [service({ targetPort: 8080 }), ingress('web', { number: 8080 }), route({ port: 8080 }), openShiftRoute('http')],
    [
      'spec.rules[0].backendRefs[0].port',
      'spec.rules[0].http.paths[0].backend.service.port.number',
      'spec.port.targetPort',
    ],
  ],
  ['takes any port of an ExternalName', [service({}, { type: 'ExternalName' }), route({ port: 443 })], 'skipped'],
  [
    'leaves other kinds of backend alone',
    [service(), route({ port: 1, kind: 'Backend', group: 'example.com' }), openShiftRoute(8080)],
    'skipped',
  ],
  ['survives any spec', [{ ...route(), spec: { rules: [null, { backendRefs: [7, { name: {} }] }] } }], 'skipped'],
]);

const settings = (more, metadata) => object('v1', 'ConfigMap', 'settings', { metadata, ...more });
const variable = (key) => ({ name: key.toUpperCase(), valueFrom: { configMapKeyRef: { name: 'settings', key } } });
const reading = deployment('web', {}, { env: [variable('mode'), variable('zone')] });
const projecting = (more) =>
  deployment('web', {
    volumes: [
      {
        name: 'v',
        projected: { sources: [{ configMap: { name: 'settings', items: [{ key: 'ca', path: 'ca' }], ...more } }] },
      },
    ],
  });
const keyOf = (index) => `containers[0].env[${index}].valueFrom.configMapKeyRef.key`;

table(keys, [
  ['reports each key', [reading, settings({})], [keyOf(0), keyOf(1)]],
  [
    'takes no variable from binaryData',
    [reading, settings({ data: { mode: '' }, binaryData: { zone: 'AA==' } })],
    [keyOf(1)],
  ],
  [
    'follows a projected volume',
    [projecting(), settings({})],
    ['volumes[0].projected.sources[0].configMap.items[0].key'],
  ],
  ['lets a volume be optional', [projecting({ optional: true }), settings({})], 'skipped'],
  [
    'lets OpenShift fill in a CA bundle',
    [projecting(), settings({}, { annotations: { 'service.beta.openshift.io/inject-cabundle': 'true' } })],
    'skipped',
  ],
  ['does not look in another namespace', [reading, settings({}, { namespace: 'other' })], 'skipped'],
]);

const autoscaler = (apiVersion) =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
    spec: { maxReplicas: 2, scaleTargetRef: { apiVersion, kind: 'Deployment', name: 'web' } },
  });
const claim = (phase) =>
  object('v1', 'PersistentVolumeClaim', 'data', { spec: { storageClassName: 'fast' }, status: { phase } });
const needy = deployment(
  'web',
  {
    serviceAccountName: 'web',
    priorityClassName: 'high',
    runtimeClassName: 'gvisor',
    volumes: [{ name: 'v', persistentVolumeClaim: { claimName: 'cache' } }],
  },
  { env: [variable('mode'), variable('zone')] },
);
const ALL_IT_NEEDS = [
  'serviceAccountName',
  'priorityClassName',
  'runtimeClassName',
  'containers[0].env[0].valueFrom.configMapKeyRef.name',
  'volumes[0].persistentVolumeClaim.claimName',
];
const others = [
  ...['ConfigMap', 'ServiceAccount', 'Service'].map((kind) => object('v1', kind, 'other')),
  claim('Bound'),
  clusterObject('scheduling.k8s.io/v1', 'PriorityClass', 'other'),
  clusterObject('node.k8s.io/v1', 'RuntimeClass', 'other', { handler: 'other' }),
  clusterObject('storage.k8s.io/v1', 'StorageClass', 'other', { provisioner: 'other' }),
];
const operand = (name) =>
  observed(pod(name, { serviceAccountName: 'gone' }), object('example.com/v1', 'Database', 'orders'));

table(
  exist,
  [
    ['reports each missing object once', [needy, ...others], ALL_IT_NEEDS],
    ['leaves a workload to health in a dump without those kinds', [needy], 'skipped'],
    ['does not pass a route in a dump without Services', [ingress('web')], 'error'],
    ['does not know the Services of another namespace', [route({ namespace: 'other' }), ...others], 'error'],
    [
      "reports a pending claim's class",
      [withMetadata(claim('Pending'), { name: 'new' }), ...others],
      ['spec.storageClassName'],
    ],
    ["minds the group of an autoscaler's target", [web, autoscaler('extensions/v1beta1')], 'error'],
    [
      'lets a finished pod lose what it needed',
      [{ ...pod('hook', { serviceAccountName: 'gone' }), status: { phase: 'Succeeded' } }, ...others],
      'skipped',
    ],
    ['reports the pods of one controller once', [operand('a'), operand('b'), ...others], ['spec.serviceAccountName']],
    [
      "takes an action of AWS's controller for no Service",
      [ingress('redirect', { name: 'use-annotation' }), ...others],
      'skipped',
    ],
  ],
  (check, objects) =>
    runCheck(
      check,
      objects.map((each) => observed(each)),
    ),
);

const install = {
  spec: {
    permissions: [{ serviceAccountName: 'web', rules: [] }],
    deployments: [{ name: 'web', spec: deployment('web', { serviceAccountName: 'web' }).spec }],
  },
};

const helmRelease = (targetNamespace) =>
  object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'web', { spec: { targetNamespace } });

table(declared, [
  ['reports what the files lack', [needy], ALL_IT_NEEDS],
  [
    'knows what every cluster has',
    [
      deployment('web', {
        priorityClassName: 'system-node-critical',
        volumes: [{ name: 'ca', configMap: { name: 'kube-root-ca.crt' } }],
      }),
    ],
    'skipped',
  ],
  ['leaves a name to a chart that is unseen', [ingress('web'), helmRelease('shop')], 'skipped'],
  [
    'but not to one of another namespace',
    [ingress('web'), helmRelease('blog')],
    ['spec.rules[0].http.paths[0].backend.service.name'],
  ],
  ['knows what OLM creates', [csv('web.v1.0.0', { install }), autoscaler('apps/v1')], 'passed'],
  [
    'needs no class for a static volume',
    [claim(), clusterObject('v1', 'PersistentVolume', 'disk', { spec: { storageClassName: 'fast' } })],
    'passed',
  ],
]);

const chartOf = (objects) =>
  snapshotOfManifests(
    [{ ...readManifest(documents(objects), 'all.yaml'), unit: { name: 'web', kind: 'chart' } }],
    ['shop'],
  );
const judged = (check, snapshot) => outcomeOf(certifyFrozen([check], snapshot).checks[0]);
const secret = (password) => object('v1', 'Secret', 'db', { stringData: { password } });

table(
  unique,
  [
    ['sees a difference that redaction hides', [secret('hunter2'), secret('hunter3')], [undefined]],
    [
      'lets the same content repeat, however it is written',
      [settings({ data: { a: '1', b: '2' } }), settings({ data: { b: '2', a: '1' } }, { namespace: undefined })],
      'passed',
    ],
    [
      'lets a hook repeat an object',
      [secret('hunter2'), withMetadata(secret('hunter3'), { annotations: { 'helm.sh/hook': 'pre-install' } })],
      'passed',
    ],
    [
      'lets generated names repeat',
      ['a', 'b'].map((value) => settings({ data: { value } }, { name: undefined, generateName: 'run-' })),
      'skipped',
    ],
  ],
  (check, objects) => judged(check, chartOf(objects)),
);

describe('what references need of a snapshot', () => {
  const snapshot = chartOf([
    reading,
    settings({ data: { mode: 'swift', zone: 'north' } }),
    secret('hunter2'),
    secret('hunter3'),
  ]);

  it('holds no value', () => {
    expect(JSON.stringify(snapshot)).not.to.match(/swift|north|hunter/);
    expect(snapshot.entries.flatMap(Object.getOwnPropertySymbols)).to.eql([]);
  });

  it('is missing from one of an earlier release, which says so', () => {
    const earlier = {
      ...snapshot,
      entries: snapshot.entries.map((entry) => ({ ...entry, keys: undefined, variant: undefined })),
    };
    for (const check of [keys, unique])
      expect(judged(check, earlier).reason).to.match(/earlier release.*Take it again/);
  });

  it('is not asked of loose files', () =>
    expect(runCheck(unique, [secret('a'), secret('b')]).status).to.equal('skipped'));
});

describe('a volume that no container mounts', () => {
  const volumes = [
    { name: 'settings', configMap: { name: 'gone' } },
    { name: 'data', persistentVolumeClaim: { claimName: 'gone' } },
  ];
  const others = ['ConfigMap', 'PersistentVolumeClaim'].map((kind) => observed(object('v1', kind, 'other')));
  const owner = observed(controller('DaemonSet', 'web', { volumes }));
  const missingWith = (container) =>
    runCheck(exist, [owner, observed(pod('web-x', { volumes }, container), owner), ...others]).findings.map(
      ({ reason }) => /requires the (\w+)/.exec(reason)[1],
    );

  it('needs its claim, but not its ConfigMap', () => expect(missingWith({})).to.eql(['PersistentVolumeClaim']));

  it('needs both if a webhook has mounted it', () =>
    expect(missingWith({ volumeMounts: [{ name: 'settings', mountPath: '/etc/web' }] })).to.have.length(2));
});
