import { chmodSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect } from 'chai';
import { beforeWithPrograms } from './support/cluster.ts';
import { chart, locateRenderers, podText, repository } from './support/repository.ts';
import { useSites } from './support/sites.ts';

describe('what a kustomization names by URL', () => {
  const start = useSites();
  beforeWithPrograms(locateRenderers);

  const base = (folder, name, ...resources) => ({
    [`${folder}/pod.yaml`]: podText(name),
    [`${folder}/kustomization.yaml`]: JSON.stringify({ resources: ['pod.yaml', ...resources] }),
  });

  async function run(files, ...args) {
    const place = repository(files);
    const PATH = [place.path('bin'), ...locateRenderers().map(dirname), process.env.PATH].join(':');
    if (files['bin/helm']) chmodSync(place.path('bin/helm'), 0o755);
    const { report, stderr } = await place.run(['--from', '.', ...args], { env: { PATH } });
    const { objects } = report.checks.find(({ id }) => id === 'images-digest-pinned');
    expect(JSON.stringify(report)).not.to.match(/unit-\w{6}/);
    const findings = objects.map(
      ({ name, reason, location }) => `${name} ${/\w+:\d/.exec(reason)} ${location.file}:${location.line}`,
    );
    return { report, stderr, findings, reasons: report.coverage.unseen.map(({ reason }) => reason).join() };
  }

  it('is fetched to any depth, and its findings point at the line that names it', async () => {
    const site = await start({
      'file.yaml': podText('file'),
      'patch.json': '[{"op": "replace", "path": "/spec/containers/0/image", "value": "patched:2"}]',
    });
    const inner = site.commit('inner.git', base('deploy', 'inner'));
    const outer = site.commit(
      'outer.git',
      {
        ...base('prod', 'outer', '../base'),
        ...base('base', 'shared', `${site.url}/inner.git//deploy`),
        'extra/pod.yaml': podText('extra'),
        'extra/kustomization.yaml':
          'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [pod.yaml]',
      },
      'v1',
    );
    const { findings, report } = await run(
      {
        'app/pod.yaml': podText('own'),
        'app/patch.yaml': `{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: "${site.url}/patch.json", target: {name: file}}`,
        'app/kustomization.yaml': [
          'resources:',
          '- pod.yaml',
          `- ${site.url}/outer.git//prod?ref=v1`,
          `- ${site.url}/file.yaml`,
          `components: ["${site.url}/outer.git//extra?ref=v1"]`,
          'transformers: [patch.yaml]',
        ].join('\n'),
      },
      '--fetch',
    );
    expect(findings).to.have.members([
      'own web:1 app/pod.yaml:8',
      ...['outer', 'shared', 'inner'].map((name) => `${name} web:1 app/kustomization.yaml:3`),
      'file patched:2 app/kustomization.yaml:4',
      'extra web:1 app/kustomization.yaml:5',
    ]);
    const digests = report.units[0].rendering.fetched.map(({ digest }) => digest);
    expect(digests).to.have.length(4).and.include.members([inner, outer]);
  });

  it('may not reach the files of this machine, or a host outside fetch.allow', async () => {
    const other = await start({ ...base('local', 'local'), 'pod.yaml': podText('far') });
    const site = await start();
    site.commit('a.git', {
      ...base('up', 'up', '../'.repeat(30) + other.path('local')),
      ...base('on', 'on', `${other.url}/pod.yaml`),
    });
    const { findings, reasons, report } = await run(
      {
        ...base('up', 'own', `${site.url}/a.git//up?ref=main`),
        ...base('on', 'own', `${site.url}/a.git//on?ref=main`),
        'config.yaml': `fetch: {allow: ["${site.host}"]}`,
      },
      '--fetch',
      '--config=config.yaml',
    );
    expect([findings, other.requests]).to.eql([[], []]);
    expect(reasons).to.include('not in fetch.allow');
    expect(JSON.stringify(report.problems)).to.include('outside its repository');
  });

  it('is taken from the checkout that the config names', async () => {
    const site = await start(base('deploy', 'copy'));
    const { findings } = await run(
      {
        ...base('app', 'own', `${site.url}/a.git//deploy`),
        'config.yaml': `sources: [{url: "${site.url}/a", path: "${site.folder}"}]`,
      },
      '--config=config.yaml',
    );
    expect(findings).to.include('copy web:1 app/kustomization.yaml:1');
    expect(site.requests).to.eql([]);
  });

  it('says what to install if kustomize does not take the version of Helm', async () => {
    const { report } = await run({
      ...chart('app/charts/web'),
      'app/kustomization.yaml': 'helmCharts: [{name: web}]',
      // What Helm 4 answers to the kustomize in kubectl.
      'bin/helm': `#!/bin/sh\necho "Error: unknown shorthand flag: 'c' in -c" >&2\nexit 1\n`,
    });
    expect(JSON.stringify(report.problems)).to.include('Install kustomize 5.8.1 or later');
  });
});
