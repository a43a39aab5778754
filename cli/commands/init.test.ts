import { expect } from 'chai';
import { loadConfig } from '../../lib/config/load.ts';
import { pathWith } from '../../test/support/checkout.ts';
import { documents, fixture } from '../../test/support/checks.ts';
import { useRecordedCluster } from '../../test/support/cluster.ts';
import { workspace } from '../../test/support/command.ts';
import { deployment } from '../../test/support/objects.ts';
import { fluxKustomization, locateRenderers } from '../../test/support/repository.ts';

const env = [{ name: 'AGENT_IMAGE', value: 'quay.io/team/agent:1' }];
const files = { 'web.yaml': documents([deployment('web', {}, { image: 'nginx', env })]) };

describe('init', () => {
  it('writes a config under which what it found is allowed, and nothing is waived or left out', async () => {
    const { cli, run } = workspace(files);
    expect((await cli(['init', '--from', 'web.yaml'])).status).to.equal(0);
    const { config, checks } = (await run(['--from', 'web.yaml'])).report;
    expect([config.images.allowedRegistries, config.waivers]).to.eql([['docker.io', 'quay.io'], []]);
    expect(config.targets.namespaces).to.eql([]);
    expect(checks.find(({ id }) => id === 'images-allowed-registry').status).to.equal('passed');
  });

  it('has examples that work once their # is taken off', async () => {
    const { cli, run, read, write } = workspace(files);
    await cli(['init', '--from', 'web.yaml']);
    write('kube-certify.yaml', read('kube-certify.yaml').replace(/^ {2}# (?=[- ]*\w+: )(?!.*selector)/gm, '  '));
    const { config, checks } = (await run(['--from', 'web.yaml'])).report;
    expect([config.targets.namespaces, config.operators.allowedInstallModes.length]).to.eql([['shop'], 2]);
    expect(checks.find(({ id }) => id === config.waivers[0].check).counts.waived).to.be.above(0);
  });

  it('drafts a waiver for each field at fault, and an acceptance for what is unseen', async () => {
    const release = {
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata: { name: 'db' },
      spec: {},
    };
    const hostBound = { hostNetwork: true, hostPID: true };
    const { cli, run, read, write } = workspace({ 'app.yaml': documents([deployment('web', hostBound), release]) });
    await cli(['init', '--from', 'app.yaml']);
    write('kube-certify.yaml', read('kube-certify.yaml').replace(/^ {2}# (?=[- ] \w+: )/gm, '  '));
    const { verdict, config } = (await run(['--from', 'app.yaml'])).report;
    expect([verdict, config.acceptUnseen.map(({ name }) => name)]).to.eql(['certified', ['db']]);

    write('app.yaml', documents([deployment('web', hostBound, { securityContext: { privileged: true } }), release]));
    expect((await run(['--from', 'app.yaml'])).report.verdict).to.equal('not-certified');
  });

  it('drafts the clusters and sources that the input leaves open, and no long list of waivers', async () => {
    const source = (repoURL) => ({ destination: {}, source: { repoURL, path: 'deploy' } });
    const argo = (kind, name, spec) => ({ apiVersion: 'argoproj.io/v1alpha1', kind, metadata: { name }, spec });
    const { cli, run, read, write } = workspace({
      'in/apps.yaml': documents([
        ...Array.from({ length: 30 }, (_, index) => deployment(`web-${index}`, { hostPID: true })),
        argo('Application', 'gate', source('https://git.test/gate.git')),
        argo('ApplicationSet', 'agents', {
          generators: [{ clusters: { selector: { matchLabels: { env: 'prod' } } } }],
          template: { metadata: { name: '{{name}}' }, spec: source('https://git.test/agents.git') },
        }),
      ]),
      'gate/deploy/pod.yaml': documents([deployment('gate')]),
    });
    await cli(['init', '--from', 'in']);
    const text = read('kube-certify.yaml');
    expect(text.split('\n').length).to.be.below(80);
    write('kube-certify.yaml', text.replace(/^ {2}# (?=- \{)/gm, '  ').replace('../gate', 'gate'));
    const { units, coverage } = (await run(['--from', 'in'])).report;
    expect(units.map(({ name }) => name)).to.eql(['in/gate']);
    expect(coverage.unseen.map(({ kind, name }) => `${kind} ${name}`)).to.eql(['Application cluster-1']);
  });

  it('drafts the variables that come from a Secret, and they make the run complete', async () => {
    const postBuild = { substituteFrom: [{ kind: 'Secret', name: 'vars' }] };
    const { cli, run, read, write } = workspace({
      'flux.yaml': documents([fluxKustomization('web', { path: 'web', postBuild })]),
      'web/web.yaml': documents([deployment('web', {}, { image: 'reg.example/web:${TAG}' })]),
    });
    const env = { PATH: pathWith(locateRenderers()) };
    await cli(['init', '--from', '.'], { env });
    write('kube-certify.yaml', read('kube-certify.yaml').replace('# "TAG"', '"TAG"'));
    const { config, coverage } = (await run(['--from', '.'], { env })).report;
    expect([config.variables, coverage.unseen]).to.eql([{ TAG: 'stand-in' }, []]);
  });

  it("keeps the flags as keys, with paths from the config's folder", async () => {
    const { cli, run } = workspace({ ...files, 'tests/broken.yaml': 'kind: [', 'ci/README': '' });
    await cli(['init', '--from', '.', '--exclude', 'tests/*.yaml', '--kube-version', '1.30', '-o', 'ci/ours.yaml']);
    const { config, coverage } = (await run(['--from', '.', '-c', 'ci/ours.yaml'])).report;
    expect([config.kubernetes.version, coverage.outOfScope.files]).to.eql(['1.30', 1]);
  });

  it('replaces a file only with --force, even one that is no valid config', async () => {
    const { cli, read } = workspace({ ...files, 'kube-certify.yaml': 'mine' });
    const { status, stderr } = await cli(['init', '--from', 'web.yaml']);
    expect([status, read('kube-certify.yaml')]).to.eql([2, 'mine']);
    expect(stderr).to.include('--force');
    await cli(['init', '--from', 'web.yaml', '--force']);
    expect(read('kube-certify.yaml')).to.include('profile: default');
  });

  it("keeps users' text as text", async () => {
    const name = 'x\nplugins: [./evil.js]\u2028';
    const objects = [deployment(name, {}, { image: 'nginx' }, { namespace: 'no' })];
    const { cli, path } = workspace({ [`${name.replace('/', '')}.yaml`]: documents(objects) });
    await cli(['init', '--from', '.', '-n', 'no', '-l', 'app!=a']);
    const { plugins, targets } = loadConfig(path('kube-certify.yaml'));
    expect([plugins, targets.namespaces, targets.selector]).to.eql([[], ['no'], 'app!=a']);
  });

  it('writes a config that loads when it finds nothing', async () => {
    const { cli, path } = workspace();
    await cli(['init', '--from', '-']);
    expect(loadConfig(path('kube-certify.yaml')).profile).to.equal('default');
  });

  it('finds the install modes of operators', async () => {
    const { stdout } = await workspace().cli(['init', '--from', fixture('olm-tenants.json'), '-n', 'ns1', '-o', '-']);
    expect(stdout).to.include('\n  allowedInstallModes: ["SingleNamespace"]').and.include('Consider "tenant"');
  });

  describe('on a cluster', () => {
    const plane = useRecordedCluster();

    it('sets the namespaces that it read', async () => {
      const { cli, path } = workspace();
      await cli(['init', '--kubeconfig', plane.kubeconfig, '-n', 'ns3']);
      const { targets, images } = loadConfig(path('kube-certify.yaml'));
      expect(targets.namespaces).to.eql(['ns3']);
      expect(images.allowedRegistries).not.to.eql([]);
    });

    it('says when it could not read everything', async () => {
      const { stdout } = await workspace().cli(['init', '--kubeconfig', plane.tenantKubeconfig, '-o', '-']);
      expect(stdout).to.include('Not everything could be read');
    });
  });
});
