import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect } from 'chai';
import { settingsDigestOf } from '../reports/json.ts';
import { locateProgram } from '../scripts/programs.ts';
import { documents, fixture } from '../test/support/checks.ts';
import { useRecordedCluster } from '../test/support/cluster.ts';
import { workspace } from '../test/support/command.ts';
import { deployment } from '../test/support/objects.ts';
import { verify } from './verification.ts';

const VERIFY = ['verify', 'out/report.json', '--from', 's.jsonl'];
const manifests = documents([deployment('api', {}, { image: 'redis' }), deployment('web', {}, { image: 'nginx' })]);

/** What `jq -S` does. */
const withSortedKeys = (report) =>
  JSON.stringify(report, (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );

function* leavesOf(value, path = []) {
  if (typeof value !== 'object') yield path;
  else for (const [key, child] of Object.entries(value)) yield* leavesOf(child, [...path, key]);
}

describe('verify', () => {
  const place = workspace({
    'web.yaml': manifests,
    'kube-certify.yaml': 'waivers: [{check: images-digest-pinned, name: api, reason: Vendor.}]',
  });
  const checks = ['--checks', 'images-no-floating-tag,images-digest-pinned'];
  before(() => place.run(['--from', 'web.yaml', ...checks, '--save-snapshot', 's.jsonl']));

  async function afterEdit(edit) {
    const report = JSON.parse(place.read('out/report.json'));
    edit(report);
    const file = place.write('edited.json', JSON.stringify(report));
    return (await verify(file, place.path('s.jsonl'), [], 30)).differences.join('\n');
  }

  it('accepts a true report whatever its verdict, with nothing but the two files', async () => {
    const elsewhere = workspace({
      'out/report.json': place.read('out/report.json'),
      's.jsonl': place.read('s.jsonl'),
      'kube-certify.yaml': 'not: read',
    });
    const { status, stdout } = await elsewhere.cli(VERIFY);
    expect(status).to.equal(0);
    expect(stdout)
      .to.match(/^VERIFIED/)
      .and.include('Not certified');
  });

  it('exits 1 for an edit', async () => {
    place.write('edited.json', place.read('out/report.json').replace('not-certified', 'certified'));
    const { status, stdout } = await place.cli(['verify', 'edited.json', '--from', 's.jsonl']);
    expect(status).to.equal(1);
    expect(stdout).to.include('verdict: the report has "certified", the repeated run "not-certified"');
  });

  it('catches a change to any value of the report, and its removal', async () => {
    expect(await afterEdit(() => {})).to.equal('');
    const paths = [...leavesOf(JSON.parse(place.read('out/report.json')))].filter(
      (path) => !/^(kind|apiVersion|tool.version)$/.test(path.join('.')),
    );
    expect(paths.length).to.be.above(80);
    const other = (value) => ({ string: `${value}x`, number: value + 1, boolean: !value })[typeof value];
    for (const path of paths) {
      for (const change of [other, () => undefined]) {
        const found = await afterEdit((report) => {
          const holder = path.slice(0, -1).reduce((value, key) => value[key], report);
          holder[path.at(-1)] = change(holder[path.at(-1)]);
        });
        expect(found, path.join('.')).not.to.equal('');
      }
    }
  });

  for (const [what, edit, named] of [
    [
      'a finding taken out',
      (r) => r.checks[1].objects.shift(),
      /^images-no-floating-tag: Deployment shop\/api.*missing[^\n]*$/,
    ],
    ['a finding doubled', (r) => r.checks[1].objects.push(r.checks[1].objects[0]), /shop\/api.*added/],
    ['findings reordered', (r) => r.checks[1].objects.reverse(), /shop\/web.*moved/],
    ['a softer reason', (r) => (r.checks[1].objects[1].reason = 'Fine.'), /shop\/web.*reason: the report has "Fine."/],
    ['a check taken out', (r) => r.checks.shift(), /^images-digest-pinned: it is missing from the report.$/],
    ['a field added', (r) => (r.approvedBy = 'us'), /^approvedBy: the report has "us"/],
    [
      'a setting that changes no result',
      (r) => r.config.labels.ownership.push('a'),
      /config, selection, policies or tool/,
    ],
    ['a value that no report has', (r) => (r.verdict = 'great'), /damaged at verdict/],
  ]) {
    it(`names ${what}`, async () => expect(await afterEdit(edit)).to.match(named));
  }

  for (const version of ['0.1.0', '9.0.0']) {
    it(`vouches for no report that says it is of ${version}`, async () => {
      const error = await afterEdit((report) => {
        report.tool.version = version;
        report.settingsDigest = settingsDigestOf(report);
      }).catch((thrown) => thrown);
      expect(error.message).to.include(`verify it with ${version}`);
    });
  }

  for (const [what, edit, named] of [
    ['an edited snapshot', (text) => text.replace('nginx', 'nginy'), 'was edited'],
    ['a backdated snapshot', (text) => text.replace(/"takenAt":"\d{4}/, '"takenAt":"2001'), 'was edited'],
    ['half a snapshot', (text) => text.slice(0, text.length / 2), 'truncated'],
  ]) {
    it(`names ${what}`, async () => {
      const file = place.write('edited.jsonl', edit(place.read('s.jsonl')));
      expect((await verify(place.path('out/report.json'), file, [], 30)).differences[0]).to.include(named);
    });
  }

  it('tells the snapshot of another read from the right one', async () => {
    await place.cli(['snapshot', '--from', 'web.yaml', '--output', 'later.jsonl']);
    const { status, stdout } = await place.cli(['verify', 'out/report.json', '--from', 'later.jsonl']);
    expect(status).to.equal(1);
    expect(stdout).to.include('The report names the snapshot sha256:');
  });

  it('accepts a report of every check that jq has sorted', async () => {
    const { run, cli, write } = workspace({
      'kube-certify.yaml': 'placement: {nodeSelector: {zone: b, disk: ssd}}',
    });
    const { report } = await run(['-f', fixture('olm-tenants.json'), '--checks', 'all', '--save-snapshot', 's.jsonl']);
    write('out/report.json', withSortedKeys(report));
    expect((await cli(VERIFY)).stdout).to.match(/^VERIFIED/);
  });

  it('runs a plugin only when the auditor names it', async () => {
    const plugin = `import { appendFileSync } from 'node:fs';
      appendFileSync('loaded', 'x');
      export default ({ views, nonCompliant }) => ({
        id: 'ours', suite: 'team', description: 'd', remediation: 'r', inputs: { all: views.workloads },
        run: ({ all }) => all.map((workload) => nonCompliant(workload.at(), 'No.')),
      });`;
    const { run, cli, read } = workspace({
      'web.yaml': manifests,
      'ours.mjs': plugin,
      'kube-certify.yaml': 'plugins: [./ours.mjs]',
    });
    await run([
      '--from',
      'web.yaml',
      '--config',
      'kube-certify.yaml',
      '--checks',
      'ours',
      '--save-snapshot',
      's.jsonl',
    ]);
    const { status, stderr } = await cli(VERIFY);
    expect([status, read('loaded')]).to.eql([2, 'x']);
    expect(stderr).to.include('./ours.mjs').and.include('--plugin');
    expect((await cli([...VERIFY, '--plugin', 'ours.mjs'])).status).to.equal(0);
  });

  it('repeats units and a framework of your own without their files', async () => {
    const { run, read } = workspace({
      'apps/a/kustomization.yaml': 'resources: [web.yaml]',
      'apps/a/web.yaml': manifests,
      'apps/loose.yaml': documents([deployment('loose')]),
      'ours.yaml': 'id: ours\ntitle: Ours\ncontrols: [{id: A, title: Pinned, checks: [images-digest-pinned]}]',
      'kube-certify.yaml': 'frameworks: [ours.yaml]',
    });
    const env = { PATH: `${dirname(locateProgram('kustomize'))}:${process.env.PATH}` };
    const { report } = await run(['--from', 'apps', '--save-snapshot', 's.jsonl'], { env });
    expect([report.units.length, report.frameworks[0].controls[0].status]).to.eql([1, 'failed']);
    const elsewhere = workspace({ 'out/report.json': read('out/report.json'), 's.jsonl': read('s.jsonl') });
    expect((await elsewhere.cli(VERIFY)).stdout).to.match(/^VERIFIED/);
  });

  describe('of a live run', () => {
    const plane = useRecordedCluster();

    for (const who of ['kubeconfig', 'tenantKubeconfig']) {
      it(`needs no cluster (${who})`, async () => {
        const { run, cli, path } = workspace();
        await run(['--kubeconfig', plane[who], '--save-snapshot', 's.jsonl', ...(who === 'kubeconfig' ? ['-A'] : [])]);
        expect(existsSync(path('s.jsonl'))).to.equal(true);
        expect((await cli(VERIFY)).stdout).to.match(/^VERIFIED/);
      });
    }
  });
});
