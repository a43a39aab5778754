// --since renders only a part of a repository. Whatever the edit, it must find what two full runs find.
import { expect } from 'chai';
import fc from 'fast-check';
import { certify, takeSnapshot } from '../index.ts';
import { compareReports } from '../lib/report/compare.ts';
import { checkout, pathWith } from './support/checkout.ts';
import { beforeWithPrograms } from './support/cluster.ts';
import { clusterObject, deployment, object } from './support/objects.ts';
import { application, configMap, fluxKustomization, helmRelease, locateRenderers } from './support/repository.ts';

const PRIVILEGED = { securityContext: { privileged: true } };
const workload = (name, container = {}, spec = {}, namespace = 'shop') =>
  deployment(name, spec, { image: `reg.example/${name}:1.0`, ...container }, { namespace });
const patch = (spec) => ({ ...deployment('web'), spec: { template: { spec } } });
const overlay = (more = '') => `resources: [../base]\npatches: [{path: patch.yaml}]\n${more}`;
const template = (name) =>
  JSON.stringify(workload(name, { image: `reg.example/${name}:{{ .Values.tag }}` }, {}, 'till'));
const crd = (maximum) =>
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
          schema: { openAPIV3Schema: { type: 'object', properties: { size: { type: 'integer', maximum } } } },
        },
      ],
    },
  });
const widget = (size) => object('example.com/v1', 'Widget', 'big', { size });
const namespace = (level) =>
  clusterObject('v1', 'Namespace', 'shop', { metadata: { labels: { 'pod-security.kubernetes.io/enforce': level } } });
const flux = (spec = {}) =>
  fluxKustomization('stock', {
    path: 'stock',
    postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'vars' }] },
    ...spec,
  });
const CHART = 'apiVersion: v2\nname: till\nversion: 1.0.0\n';

/** The versions of each file, of which the first is committed. Null is no file. */
const VERSIONS = {
  'README.md': ['The shop', 'Our shop'],
  'base/kustomization.yaml': ['resources: [web.yaml]', 'resources: [web.yaml]\nnamePrefix: new-'],
  'base/web.yaml': [
    workload('web'),
    workload('web', PRIVILEGED),
    workload('web', { image: 'other.example/web' }),
    null,
  ],
  'prod/kustomization.yaml': [overlay('components: [../debug]'), overlay(), null],
  'prod/patch.yaml': [patch({ priority: 1 }), patch({ hostPID: true })],
  'staging/kustomization.yaml': [overlay(), overlay('components: [../debug]'), 'resources: [../prod]'],
  'staging/patch.yaml': [patch({ priority: 1 }), patch({ hostIPC: true })],
  'edge/kustomization.yaml': [null, 'resources: [../base]'],
  'debug/kustomization.yaml': ['kind: Component\npatches: [{path: patch.yaml}]'],
  'debug/patch.yaml': [patch({ hostname: 'debug' }), patch({ hostNetwork: true })],
  'till/Chart.yaml': [CHART],
  'till/values.yaml': ['tag: v1', 'tag: latest'],
  'till/templates/till.yaml': [template('till'), template('cashier')],
  'crds/kustomization.yaml': ['resources: [crd.yaml]'],
  'crds/crd.yaml': [crd(10), crd(5)],
  'widgets/kustomization.yaml': ['resources: [widget.yaml]'],
  'widgets/widget.yaml': [widget(7), widget(11)],
  'namespace.yaml': [null, namespace('restricted')],
  'vars/kustomization.yaml': ['resources: [vars.yaml]'],
  'vars/vars.yaml': [configMap('vars', { TAG: 'v1' }), configMap('vars', { TAG: 'latest' })],
  'stock/stock.yaml': [workload('stock', { image: 'reg.example/stock:${TAG}' }), workload('stock', PRIVILEGED)],
  'cluster/stock.yaml': [flux(), flux({ path: 'staging' }), flux({ targetNamespace: 'depot' }), null],
  'cluster/till.yaml': [null, helmRelease('till', { values: { tag: 'latest' } }, { chart: './till' })],
  'cluster/argo.yaml': [application('live', { path: 'prod' }), application('live', { path: 'base' }), null],
};

const edit = fc.constantFrom(
  ...Object.entries(VERSIONS).flatMap(([file, [, ...others]]) => others.map((content) => [file, content])),
);

describe('--since, after random edits', () => {
  let place, environment, folder;
  beforeWithPrograms(() => {
    const PATH = pathWith(locateRenderers());
    place = checkout(Object.fromEntries(Object.entries(VERSIONS).map(([file, [first]]) => [file, first])));
    [environment, folder] = [process.env, process.cwd()];
    process.env = { PATH, HOME: place.folder };
    process.chdir(place.folder);
  });
  after(() => {
    if (!folder) return;
    process.env = environment;
    process.chdir(folder);
  });

  const run = async (options = {}) => certify(await takeSnapshot({ from: ['.'], ...options }));
  const textOf = ({ check, unit, kind, name, path, reason }) => [check, unit, kind, name, path, reason].join(' ');

  it('gives the new findings of two full runs', async () => {
    const earlier = await run();
    expect([earlier.problems, earlier.coverage.unseen]).to.eql([[], []]);
    const counts = { findings: 0, skipped: 0 };
    const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
      place.git('reset', '--hard');
      place.git('clean', '-d', '--force');
      place.edit(Object.fromEntries(edits));
      const full = await run();
      const { checks, change, units = [] } = await run({ since: 'main' });
      const found = checks
        .filter(({ suite }) => suite !== 'upgrade')
        .flatMap(({ id, objects }) => objects.map((each) => ({ check: id, ...each })))
        .filter(({ fingerprint }) => change.findings.new.includes(fingerprint));
      expect(found.map(textOf).sort()).to.eql(compareReports(earlier, full).new.map(textOf).sort());
      if (full.coverage.unseen.length > 0) expect(change.verdict).not.to.equal('certified');
      counts.findings += found.length;
      counts.skipped += full.units.length - units.length;
    });
    await fc.assert(property, { seed: 28, numRuns: Number(process.env.CHANGE_RUNS ?? 12), endOnFailure: true });
    expect(Math.min(counts.findings, counts.skipped), 'findings and skipped units').to.be.above(5);
  });
});
