import { expect } from 'chai';
import { runCheck, truth } from '../../test/support/checks.ts';
import { controller, csv, deployment, object, observed, pod, template } from '../../test/support/objects.ts';
import { digestPinned } from './digest-pinned.ts';

describe('images-digest-pinned', () => {
  it('fails exactly the valid references without a digest', () => {
    const rows = truth('image-references');
    const { findings } = runCheck(
      digestPinned,
      rows.map((row, index) => pod(`p${index}`, {}, { image: row.input })),
    );
    expect(findings.flatMap((finding) => finding.fields.image)).to.have.members(
      rows.filter((row) => row.valid && !row.digest).map((row) => row.input),
    );
  });

  it('names the field wherever the image stands', () => {
    const loose = { name: 'loose', image: 'busybox:1' };
    const { findings } = runCheck(digestPinned, [
      pod('p', {
        initContainers: [loose],
        ephemeralContainers: [loose],
        volumes: [{ name: 'v', image: { reference: 'data:1' } }],
      }),
      object('batch/v1', 'CronJob', 'c', { spec: { jobTemplate: { spec: { template: template('c', {}, loose) } } } }),
      csv('op', {
        install: { spec: { deployments: [{ name: 'manager', spec: { template: template('m', {}, loose) } }] } },
      }),
    ]);
    expect(findings.map((finding) => finding.path)).to.have.members([
      'spec.initContainers[0].image',
      'spec.ephemeralContainers[0].image',
      'spec.volumes[0].image.reference',
      'spec.jobTemplate.spec.template.spec.containers[0].image',
      'spec.install.spec.deployments[0].spec.template.spec.containers[0].image',
    ]);
  });

  it("sees an image that was put into a pod in place of the template's, and an earlier revision's", () => {
    const web = observed(deployment('web'));
    const current = observed(controller('ReplicaSet', 'web'), web);
    const earlier = observed(controller('ReplicaSet', 'web-old', {}, { image: 'web:old' }), web);
    const { findings } = runCheck(digestPinned, [
      web,
      current,
      earlier,
      observed(pod('web-a'), current),
      observed(pod('web-b', {}, { image: 'web:hotfix' }), current),
      observed(pod('web-c', {}, { image: 'web:hotfix' }), current),
      observed(pod('web-d', {}, { image: 'web:old' }), earlier),
    ]);
    expect(findings.map(({ name, fields }) => [name, fields.image, fields.pod, fields.injected])).to.eql([
      ['web', ['web:hotfix'], ['web-b'], ['true']],
      ['web', ['web:old'], undefined, undefined],
    ]);
  });
});
