import { generateKeyPairSync } from 'node:crypto';
import { expect } from 'chai';
import { certify, takeSnapshot } from '../index.ts';
import { documents, outcomeOf } from './support/checks.ts';
import { beforeWithPrograms } from './support/cluster.ts';
import { workspace } from './support/command.ts';
import { csv, DIGEST, pod } from './support/objects.ts';
import { reply } from './support/proxies.ts';
import { cosignIn, frontOf, useRegistry } from './support/registry.ts';

const LABELS = Object.fromEntries(
  ['name', 'vendor', 'version', 'release', 'summary', 'description', 'maintainer'].map((label) => [label, 'Shop']),
);
const BOTH = ['linux/amd64', 'linux/arm64'];

describe('--registries', () => {
  const registry = useRegistry({
    'web:1': { platforms: BOTH, config: { User: '1000:0', Labels: LABELS } },
    'web:2': { platforms: BOTH, config: { User: '1000' } },
    'legacy:1': { layers: 41, config: { Labels: { ...LABELS, vendor: 'Red Hat, Inc.' } } },
    'empty:1': { platforms: ['unknown/unknown'] },
    'agent:1': { platforms: ['linux/amd64', 'unknown/unknown'], config: { User: 'agent' } },
  });
  const pods = (images, spec?) => Object.entries(images).map(([name, image]) => pod(name, spec, { image }));
  const each = (spec?) =>
    pods(
      { web: registry.pinned('web:1'), legacy: registry.pinned('legacy:1'), agent: registry.pinned('agent:1') },
      spec,
    );

  async function judge(checks, objects, images = {}) {
    const options = {
      from: [workspace().write('in.yaml', documents(objects))],
      checks,
      config: { images },
      registries: true,
    };
    return outcomeOf((await certify(await takeSnapshot(options), options)).checks[0]);
  }
  const failing = async (...args) => (await judge(...args)).findings.map(({ name }) => name);

  it('finds the images that do not exist, also those that will be started later', async () => {
    const later = pod(
      'later',
      {},
      { image: registry.pinned('web:1'), env: [{ name: 'AGENT_IMAGE', value: registry.tagged('agent:9') }] },
    );
    const images = { fine: registry.tagged('web:1'), digest: `${registry.tagged('web:1')}@${DIGEST}` };
    expect(await failing('registry-image-exists', [...pods(images), later])).to.eql(['digest', 'later']);
  });

  it("takes the index or one of its members for a tag's digest", async () => {
    const { digest, members } = registry.pushed['web:1'];
    const images = {
      index: ['web:1', digest],
      member: ['web:1', members[1]],
      moved: ['web:2', digest],
      gone: ['web:3', digest],
    };
    const references = Object.entries(images).map(([name, [tag, pinned]]) => [
      name,
      `${registry.tagged(tag)}@${pinned}`,
    ]);
    expect(await failing('registry-tag-matches-digest', pods(Object.fromEntries(references)))).to.eql([
      'gone',
      'moved',
    ]);
  });

  it('wants the platforms of the config, the placement and a CSV', async () => {
    const architecture = (operator, ...values) => ({
      affinity: {
        nodeAffinity: {
          requiredDuringSchedulingIgnoredDuringExecution: {
            nodeSelectorTerms: [{ matchExpressions: [{ key: 'kubernetes.io/arch', operator, values }] }],
          },
        },
      },
    });
    const lacking = ['agent', 'legacy'];
    expect(await failing('registry-platforms', each(), { platforms: ['linux/arm64/v8'] })).to.eql(lacking);
    expect(await failing('registry-platforms', each(architecture('In', 'amd64', 'arm64')))).to.eql(lacking);
    expect((await judge('registry-platforms', each(architecture('NotIn', 'arm64')))).status).to.equal('skipped');
    const metadata = { labels: { 'operatorframework.io/arch.s390x': 'supported' } };
    const operator = csv('op', { relatedImages: [{ name: 'web', image: registry.pinned('web:1') }] }, { metadata });
    expect((await judge('registry-platforms', [operator])).findings[0].fields.missing).to.eql(['linux/s390x']);
  });

  it('finds the users that the kubelet refuses, unless the pod names one', async () => {
    const check = 'registry-non-root-user';
    expect(await failing(check, each({ securityContext: { runAsNonRoot: true } }))).to.eql(['agent', 'legacy']);
    expect((await judge(check, each({ securityContext: { runAsNonRoot: true, runAsUser: 1 } }))).status).to.equal(
      'skipped',
    );
  });

  it('does not pass the user of an index that holds no image', async () => {
    const objects = pods({ empty: registry.pinned('empty:1') }, { securityContext: { runAsNonRoot: true } });
    expect((await judge('registry-non-root-user', objects)).status).to.equal('error');
  });

  for (const [id, names] of Object.entries({
    HasRequiredLabel: ['agent'],
    HasNoProhibitedLabels: ['legacy'],
    LayerCountAcceptable: ['legacy'],
    RunAsNonRoot: ['legacy'],
  })) {
    it(`decides preflight-${id}`, async () => expect(await failing(`preflight-${id}`, each())).to.eql(names));
  }

  describe('with signatures that cosign made', () => {
    const keys = workspace({ 'claim.json': '{}' });
    const by = (key) => ({ signatures: [{ images: '*', key: keys.path(key) }] });

    beforeWithPrograms(() => {
      const cosign = cosignIn(keys.folder);
      const offline = ['--yes', '--key', 'cosign.key', '--use-signing-config=false', '--tlog-upload=false'];
      cosign('generate-key-pair');
      cosign('generate-key-pair', '--output-key-prefix', 'stranger');
      cosign('sign', ...offline, registry.pinned('web:1'));
      cosign('sign', ...offline, '--new-bundle-format=false', registry.pinned('legacy:1'));
      cosign('attest', ...offline, '--predicate', 'claim.json', registry.pinned('agent:1'));
    });

    it('accepts both formats, and no attestation', async () => {
      expect(await failing('registry-signed', each(), by('cosign.pub'))).to.eql(['agent']);
    });

    it('accepts an Ed25519 key, and the older format as a referrer', async () => {
      const cosign = cosignIn(keys.folder);
      const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
      cosign('import-key-pair', '--key', keys.write('edwards.pem', pem), '--output-key-prefix', 'edwards');
      const images = {};
      for (const [name, key, ...flags] of [
        ['edwards', 'edwards.key'],
        ['referrer', 'cosign.key', '--new-bundle-format=false', '--registry-referrers-mode=oci-1-1'],
      ]) {
        images[name] = `${registry.host}/${name}@${(await registry.push(`${name}:1`)).digest}`;
        cosign(
          'sign',
          '--yes',
          '--key',
          key,
          '--use-signing-config=false',
          '--tlog-upload=false',
          ...flags,
          images[name],
        );
      }
      expect(await failing('registry-signed', pods(images), by('edwards.pub'))).to.eql(['referrer']);
      expect(await failing('registry-signed', pods(images), by('cosign.pub'))).to.eql(['edwards']);
    });

    it("accepts no other key's", async () => {
      expect(await failing('registry-signed', each(), by('stranger.pub'))).to.eql(['agent', 'legacy', 'web']);
    });

    it('accepts no signature that belongs to another digest', async () => {
      const hexOf = (name) => registry.pushed[name].digest.replace(':', '-');
      for (const [signed, other] of [
        ['web:1', 'web:2'],
        ['legacy:1', 'web:2'],
      ]) {
        const repository = signed.split(':')[0];
        const front = await frontOf(registry, ({ url, pass }) => {
          if (!url.pathname.includes(registry.pushed[other].digest))
            url.pathname = url.pathname.replace('/web/', `/${repository}/`).replace(hexOf(other), hexOf(signed));
          pass();
        });
        const image = registry.pinned(other).replace(registry.host, front.host);
        const { findings } = await judge('registry-signed', pods({ other: image }), by('cosign.pub')).finally(
          front.close,
        );
        expect(findings.map(({ reason }) => reason).join()).to.include('It has 1 other signature');
      }
    });

    it('refuses a file that is no public key', async () => {
      const error = await judge('registry-signed', each(), by('claim.json')).catch((thrown) => thrown);
      expect(error.message).to.include('Keyless signatures');
    });
  });

  describe('as a command', () => {
    let front;
    let isDown;
    const folder = () =>
      workspace({ 'in.yaml': documents(pods({ p: `${front.host}/web:2@${registry.pushed['web:1'].digest}` })) });

    beforeEach(async () => {
      isDown = false;
      front = await frontOf(registry, ({ response, pass }) => (isDown ? reply(response, 403) : pass()));
    });
    afterEach(() => front.close());

    it('joins the profile, only advises on a moved tag, and is verified without the registry', async () => {
      const { run, cli } = folder();
      const { status, report } = await run(['-f', 'in.yaml', '--registries', '--save-snapshot', 's.jsonl']);
      const statusOf = (id) => report.checks.find((check) => check.id === id).status;
      expect([status, statusOf('registry-image-exists'), statusOf('registry-tag-matches-digest')]).to.eql([
        0,
        'passed',
        'failed',
      ]);
      front.requests.length = 0;
      expect((await cli(['verify', 'out/report.json', '--from', 's.jsonl'])).status).to.equal(0);
      expect((await run(['-f', 's.jsonl', '--registries'])).report).to.eql(report);
      expect(front.requests).to.eql([]);
    });

    it('is incomplete when the registry does not answer', async () => {
      isDown = true;
      expect((await folder().run(['-f', 'in.yaml', '--registries'])).status).to.equal(3);
    });

    it('keeps a check in a profile that was selected by name without the flag', async () => {
      const { report } = await folder().run([
        '-f',
        'in.yaml',
        '--profile',
        'default',
        '--checks',
        'images,registry-signed',
      ]);
      expect(report.checks.filter(({ suite }) => suite === 'registry').map(({ id, status }) => [id, status])).to.eql([
        ['registry-signed', 'skipped'],
      ]);
    });

    it('asks nothing without the flag, and names it', async () => {
      const { report } = await folder().run(['-f', 'in.yaml', '--checks', 'registry,preflight-RunAsNonRoot']);
      expect(report.checks.find(({ id }) => id === 'registry-image-exists').reason).to.include('--registries');
      expect(report.checks.filter(({ status }) => status === 'passed')).to.eql([]);
      expect([report.verdict, front.requests]).to.eql(['incomplete', []]);
    });
  });
});
