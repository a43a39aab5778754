import { expect } from 'chai';
import { runCheck } from '../../test/support/checks.ts';
import { csv, DIGEST, object, observed, PINNED, pod, template } from '../../test/support/objects.ts';
import { extension, subscription } from '../../test/support/operators.ts';
import { indirectPinned } from './indirect-pinned.ts';

const LOOSE = 'reg.example/team/agent:1';
const found = (...objects) =>
  runCheck(indirectPinned, objects).findings.map(({ path, fields }) => [path, ...fields.image]);
const withContainer = (container, metadata?) => pod('p', {}, container, metadata);

describe('images-indirect-pinned', () => {
  const statusOfVariable = (name, value) =>
    runCheck(indirectPinned, [withContainer({ env: [{ name, value }] })]).status;

  for (const [name, value] of [
    ['AGENT_IMAGE', LOOSE],
    ['IMAGE', 'busybox'],
    ['sidecarImage', 'reg:5000/side'],
    ['RELATED_IMAGE_AGENT', 'agent:1'],
    ['RELATED_IMAGE_TOKEN_REFRESHER', LOOSE],
    ['RELATED_IMAGE_EXTERNAL_SECRETS', LOOSE],
    ['IMAGE_AUTH_PROXY', LOOSE],
    ['SECRET_STORE_IMAGE', 'reg.example/team/secret:1.4'],
    ['AGENT_IMAGE', 'token:v1'],
    ['DRIVER_IMAGE-580', LOOSE],
    ['BASE_IMAGE', `docker://${LOOSE}`],
    ['AGENT_IMAGE', `${LOOSE}\n`],
    ['KAFKA_IMAGES', `3.8=${PINNED}\n3.9=${LOOSE}`],
  ]) {
    it(`fails ${name}=${JSON.stringify(value)}`, () => expect(statusOfVariable(name, value)).to.equal('failed'));
  }

  for (const [name, value] of [
    ['IMAGE_PULL_SECRET', 'regcred'],
    ['IMAGE_TAG', 'stable'],
    ['IMAGE_REGISTRY', 'reg.example:5000'],
    ['IMAGE_REPOSITORY', 'reg.example/team/agent'],
    ['RELATED_IMAGE_PULL_POLICY', 'strict'],
    ['IMAGEMAGICK', 'convert'],
    ['UPSTREAM', 'example.com/api:8080'],
    ...['', 'true', 'Always', '30s', '1h30m', '3', 'v1.2', DIGEST, 'logo.png', '/img/a', 'https://a.example/b'].map(
      (value) => ['SOME_IMAGE', value],
    ),
  ]) {
    it(`sees no image in ${name}=${value}`, () => expect(statusOfVariable(name, value)).to.equal('skipped'));
  }

  it('reads the variables that a Subscription or a ClusterExtension gives its operator', () => {
    const env = [{ name: 'RELATED_IMAGE_AGENT', value: LOOSE }];
    const inline = { deploymentConfig: { env } };
    expect(
      found(subscription('ops', {}, { config: { env } }), extension('1.0.0', undefined, { config: { inline } })),
    ).to.have.deep.members([
      ['spec.config.env[0].value', LOOSE],
      ['spec.config.inline.deploymentConfig.env[0].value', LOOSE],
    ]);
  });

  for (const [spec, paths] of [
    [{ imageName: 'postgres:16', backup: { backupImage: 'reg.example/dump' } }, ['imageName', 'backup.backupImage']],
    [{ images: { agent: LOOSE, sidecarImage: LOOSE, base: 'reg.example' } }, ['images.agent', 'images.sidecarImage']],
    [{ extraImages: [PINNED, LOOSE] }, ['extraImages[1]']],
    [{ logoImage: 'cdn.example/logo.png', osImage: 'projects/a/images/b', imageName: 'ubuntu-22.04' }, []],
    [{ imageName: 'reg.example/db', imageDigest: DIGEST, imagePullPolicy: 'Always' }, []],
  ]) {
    it(`finds ${paths.length} loose images in ${JSON.stringify(spec)}`, () => {
      const findings = found(object('db.example.com/v1', 'Database', 'd', { spec }));
      expect(findings.map(([path]) => path.replace('spec.', ''))).to.have.members(paths);
    });
  }

  it("leaves a bare repository in a chart's values to the chart, which has its tag", () => {
    const values = {
      db: { image: { repository: 'mirror/db' } },
      web: { image: { repository: 'mirror/web', tag: 'v2' } },
    };
    const release = observed(object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'r', { spec: { values } }));
    expect(found(release)).to.eql([['spec.values.web.image', 'mirror/web:v2']]);
  });

  it('reads flags in every form, and points at the value', () => {
    const command = ['manager', `--a-image=${LOOSE}`, '--b-image'];
    const args = [LOOSE, '--pull-image', '-shell-image', 'busybox', '--image-pull-policy', 'fast', '--image'];
    expect(found(withContainer({ command, args }))).to.eql([
      ['spec.containers[0].command[1]', LOOSE],
      ['spec.containers[0].args[0]', LOOSE],
      ['spec.containers[0].args[3]', 'busybox'],
    ]);
  });

  it('sees images whose names look like those of credentials', () => {
    const args = ['--token-image=reg.example/token:1', '--secret-image', 'reg.example/password:1'];
    expect(found(withContainer({ args })).map(([, image]) => image)).to.eql([
      'reg.example/token:1',
      'reg.example/password:1',
    ]);
  });

  it('reads the flags of a shell script', () => {
    const script = `exec manager \\\n  --agent-image "${LOOSE}" --other-image=$OTHER`;
    expect(found(withContainer({ command: ['sh', '-ec'], args: [script] }))).to.eql([
      ['spec.containers[0].args[0]', LOOSE],
    ]);
  });

  it("takes a value under any name for an image if it is from the container's own publisher", () => {
    const args = [`--config-reloader=${LOOSE}`, '--chart=reg.example/others/chart:1'];
    expect(found(withContainer({ image: 'reg.example/team/manager:1', args }))).to.eql([
      ['spec.containers[0].args[0]', LOOSE],
    ]);
  });

  it('expands $(VARIABLES), and reports an image once, where it is written', () => {
    const env = [
      { name: 'REGISTRY', value: 'reg.example/team' },
      { name: 'AGENT_IMAGE', value: '$(REGISTRY)/agent:1' },
    ];
    const args = ['--agent-image=$(AGENT_IMAGE)', '--side-image=$(REGISTRY)/side:2'];
    expect(found(withContainer({ env, args }))).to.eql([
      ['spec.containers[0].env[1].value', LOOSE],
      ['spec.containers[0].args[1]', 'reg.example/team/side:2'],
    ]);
  });

  it('ends on variables that double each other', () => {
    const env = Array.from({ length: 200 }, (_, index) => ({ name: `V${index}`, value: `$(V${index - 1})`.repeat(2) }));
    expect(runCheck(indirectPinned, [withContainer({ env, args: ['--image=$(V199)'] })]).status).to.equal('error');
  });

  it('takes the last of two variables of one name', () => {
    const env = [LOOSE, PINNED].map((value) => ({ name: 'AGENT_IMAGE', value }));
    expect(runCheck(indirectPinned, [withContainer({ env })]).status).to.equal('passed');
  });

  it("follows a variable to the pod's own annotation", () => {
    const env = [{ name: 'AGENT_IMAGE', valueFrom: { fieldRef: { fieldPath: "metadata.annotations['agent']" } } }];
    expect(found(withContainer({ env }, { annotations: { agent: LOOSE } }))).to.eql([
      ['spec.containers[0].env[0].valueFrom', LOOSE],
    ]);
  });

  it('does not pass an image that comes from a ConfigMap', () => {
    const env = [{ name: 'AGENT_IMAGE', valueFrom: { configMapKeyRef: { name: 'images', key: 'agent' } } }];
    const { status, counts } = runCheck(indirectPinned, [withContainer({ env, args: ['--image=$(AGENT_IMAGE)'] })]);
    expect([status, counts.unknown]).to.eql(['error', 1]);
  });

  it('judges relatedImages at the original CSV, and a CatalogSource', () => {
    const spec = { relatedImages: [{ image: PINNED }, { name: 'agent', image: LOOSE }] };
    const copy = csv('op', spec, { metadata: { namespace: 'other', labels: { 'olm.copiedFrom': 'shop' } } });
    const catalog = object('operators.coreos.com/v1alpha1', 'CatalogSource', 'c', { spec: { image: 'index:4' } });
    expect(found(csv('op', spec), copy, catalog)).to.eql([
      ['spec.image', 'index:4'],
      ['spec.relatedImages[1].image', LOOSE],
    ]);
  });

  for (const [spec, expected] of [
    [{ image: 'redis' }, [['spec.image', 'redis']]],
    [{ image: LOOSE, version: '2' }, [['spec.image', LOOSE]]],
    [{ image: { repository: 'reg.example/team/agent', tag: 1 } }, [['spec.image', LOOSE]]],
    [{ image: { registry: 'reg.example', repository: 'team/agent', tag: '1', digest: DIGEST } }, []],
    [{ repository: 'reg.example/team', image: 'agent', version: DIGEST }, []],
    [{ image: { url: 'https://example.com/disk.qcow2' } }, []],
    [{ packages: { a: { image: 'reg.example/team/agent', version: '1' } } }, [['spec.packages.a.image', LOOSE]]],
    [{ rules: [{ image: 'reg.example/*' }, { image: '$(params.image)' }, { image: 'ubuntu-22.04' }] }, []],
    [{ template: template('t', {}, { image: LOOSE }) }, []],
  ]) {
    it(`finds ${expected.length} in the custom resource ${JSON.stringify(spec).slice(0, 90)}`, () => {
      expect(found(object('example.com/v1', 'Widget', 'w', { spec }))).to.eql(expected);
    });
  }
});
