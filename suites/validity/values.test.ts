import { expect } from 'chai';
import { certifyText, documents, runCheck, truth } from '../../test/support/checks.ts';
import { csv, deployment, object, pod, template } from '../../test/support/objects.ts';
import { objectionsTo, slipped } from '../../test/support/slips.ts';
import { knownFields } from './known-fields.ts';
import { values } from './values.ts';

const reasonsOn = (target, version) =>
  runCheck(values, [target], version && { kubernetes: { version } }).findings.map(({ reason }) => reason);
const cronJob = (spec) =>
  object('batch/v1', 'CronJob', 'job', {
    spec: {
      schedule: '@daily',
      jobTemplate: { spec: { template: template('job', { restartPolicy: 'Never' }) } },
      ...spec,
    },
  });

describe('validity-values', () => {
  it("agrees with the API server's recorded verdicts on slips", () => {
    const [{ bases }, ...rows] = truth('api-validity');
    const objections = objectionsTo(
      rows.map((row) => (row.op === 'none' ? bases[row.base] : slipped(bases[row.base], row))),
      [],
      34,
    );
    expect(
      rows.filter(
        (row, index) => row.accepted && objections[index].some(({ check }) => check?.startsWith('validity-')),
      ),
    ).to.eql([]);
    expect(rows.filter((row, index) => !row.accepted && objections[index].length === 0)).to.eql([]);
  });

  it('reports each fault of an object at its own line', () => {
    const text = `apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
    - name: main
      image: web:1
      imagePullPolicy: always
      resources:
        requests: {memory: 1Gi}
        limits: {memory: 512Mi}
      volumeMounts: [{name: cashe, mountPath: /cache}]
  volumes: [{name: cache}]`;
    const { objects } = certifyText([values], text).checks[0];
    expect(objects.map(({ location, reason }) => [location.line, reason])).to.have.deep.members([
      [8, 'imagePullPolicy is "always", but must be Always, Never or IfNotPresent. Did you mean "Always"?'],
      [10, 'memory is requested as "1Gi", which is above its limit of "512Mi".'],
      [12, 'name is "cashe", but the pod has no volume of that name. Did you mean "cache"?'],
    ]);
  });

  it('gives a misspelt field one finding, and still reports what else is wrong', () => {
    const target = pod(
      'p',
      { volume: [{ name: 'a' }], dnsPolicy: 'Cluster' },
      { volumeMounts: [{ name: 'a', mountPath: '/a' }] },
    );
    const { checks } = certifyText([knownFields, values], documents([target]));
    expect(checks.flatMap(({ objects }) => objects.map(({ path }) => path))).to.eql(['spec.volume', 'spec.dnsPolicy']);
  });

  it('leaves a wrong type to the problem that reports it, and does not pass the object', () => {
    const { checks, problems } = certifyText([values], documents([pod('p', {}, { ports: [{ containerPort: '80' }] })]));
    expect(problems).to.have.length(1);
    expect(checks[0].counts).to.include({ compliant: 0, nonCompliant: 0 });
  });

  it('says nothing against what Flux will substitute, or what the snapshot hides', () => {
    const container = {
      imagePullPolicy: '${POLICY}',
      resources: { limits: { cpu: '${CPU:=1}' } },
      volumeMounts: [{ name: 'a', mountPath: '/a' }],
    };
    const webhook = {
      name: 'a.example.com',
      sideEffects: 'None',
      admissionReviewVersions: ['v1'],
      clientConfig: { url: 'https://example.com', caBundle: 'LS0tLS1CRUdJTiBDRVJU' },
    };
    const configuration = object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'w', {
      webhooks: [webhook],
    });
    expect(
      runCheck(values, [pod('${APP}', { volumes: [{ name: '${NAME}' }] }, container), configuration]).passing,
    ).to.have.length(2);
  });

  it('judges the data of a Secret, and shows none of it', () => {
    const text = 'apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata:\n  fine: YQ==\n  password: hunter2!\n';
    const report = certifyText([values], text);
    expect(report.checks[0].objects[0]).to.deep.include({
      path: 'data.password',
      location: { file: 'objects.yaml', line: 6 },
    });
    expect(report.problems).to.eql([]);
    expect(JSON.stringify(report)).not.to.include('hunter2');
  });

  it('follows the release', () => {
    const service = object('v1', 'Service', '3scale', { spec: { ports: [{ port: 80 }] } });
    expect(reasonsOn(service)).to.eql([]);
    expect(reasonsOn(service, '1.35')).to.eql(['name is "3scale", but must start with a letter.']);
    const odd = pod('p', {}, { env: [{ name: 'a:b' }] });
    expect([reasonsOn(odd, '1.31').length, reasonsOn(odd, '1.32').length]).to.eql([1, 0]);
  });

  for (const [field, fine, refused] of [
    [
      'schedule',
      ['0 0 1,15 * ?', '*/5 9-17/2 * JAN-mar sun', '@every 1h30m'],
      ['* * * * * *', '60 * * * *', '0 0 * * 7', '0 5-1 * * *', '*/0 * * * *', '@reboot', 'TZ=UTC 0 0 * * *'],
    ],
    [
      'timeZone',
      ['UTC', 'Etc/GMT+5', 'Asia/Kolkata', 'America/Port-au-Prince', 'CET'],
      ['utc', 'Local', 'Europe/Atlantis', '+01:00', 'PST'],
    ],
  ])
    it(`reads a CronJob's ${field}`, () =>
      expect([...fine, ...refused].filter((text) => reasonsOn(cronJob({ [field]: text })).length > 0)).to.eql(refused));

  const indexed = { completionMode: 'Indexed', completions: 3, backoffLimitPerIndex: 1 };
  const onCodes = (values, more = {}, action = 'FailJob') => ({
    podFailurePolicy: { rules: [{ action, onExitCodes: { operator: 'In', values, ...more } }] },
  });
  const RULE = 'podFailurePolicy.rules[0]';
  for (const [spec, paths] of [
    [{ ...indexed, maxFailedIndexes: 3 }, []],
    [{ ...indexed, maxFailedIndexes: 4 }, ['maxFailedIndexes']],
    [{ ...indexed, maxFailedIndexes: -1 }, ['maxFailedIndexes']],
    [{ ...indexed, backoffLimitPerIndex: undefined, maxFailedIndexes: 1 }, ['backoffLimitPerIndex']],
    [{ backoffLimitPerIndex: 1, maxFailedIndexes: 1 }, ['backoffLimitPerIndex', 'maxFailedIndexes']],
    [{ ...onCodes([1, 2]), podReplacementPolicy: 'Failed' }, []],
    [{ ...onCodes([1]), podReplacementPolicy: 'TerminatingOrFailed' }, ['podReplacementPolicy']],
    [{ ...onCodes([1]), template: template('job', { restartPolicy: 'OnFailure' }) }, ['template.spec.restartPolicy']],
    [onCodes([0]), [`${RULE}.onExitCodes.values[0]`]],
    [onCodes([2, 1]), [`${RULE}.onExitCodes.values`]],
    [onCodes([1], { containerName: 'other' }), [`${RULE}.onExitCodes.containerName`]],
    [onCodes([1], {}, 'FailIndex'), [`${RULE}.action`]],
    [{ ...indexed, ...onCodes([1], {}, 'FailIndex') }, []],
    [{ podFailurePolicy: { rules: [{ action: 'Ignore' }] } }, [RULE]],
  ])
    it(`judges a Job with ${JSON.stringify(spec).slice(0, 130)}`, () => {
      const job = object('batch/v1', 'Job', 'job', {
        spec: { template: template('job', { restartPolicy: 'Never' }), ...spec },
      });
      expect(runCheck(values, [job]).findings.map(({ path }) => path)).to.have.members(
        paths.map((path) => `spec.${path}`),
      );
    });

  it("judges a CSV's deployments, with the volumes that OLM adds", () => {
    const { spec } = deployment('web', {}, { volumeMounts: [{ name: 'webhook-cert', mountPath: '/certs' }] });
    const install = { spec: { deployments: [{ name: 'web', spec }] } };
    expect(runCheck(values, [csv('a', { install })]).findings.map(({ path }) => path)).to.eql([
      'spec.install.spec.deployments[0].spec.template.spec.containers[0].volumeMounts[0].name',
    ]);
    expect(runCheck(values, [csv('a', { install, webhookdefinitions: [{ deploymentName: 'web' }] })]).status).to.equal(
      'passed',
    );
  });
});
