// The rbac suite beside the real authorizer, and a signed report across two real control planes.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { loadAll } from 'js-yaml';
import pLimit from 'p-limit';
import { certify, takeSnapshot } from '../index.ts';
import { locateProgram } from '../scripts/programs.ts';
import { useBrowser } from './support/browser.ts';
import { truth } from './support/checks.ts';
import { beforeWithPrograms, useEmptyCluster, useRecordedCluster } from './support/cluster.ts';
import { workspace } from './support/command.ts';
import { keyFiles } from './support/keys.ts';
import { loadObjects } from './support/load-objects.ts';
import { clusterObject } from './support/objects.ts';
import { binding, clusterRole, objectsOfRows, rule } from './support/rbac.ts';

const [{ asked }] = truth('rbac');
const questions = Object.values(asked).flat();

// Each rule is near a question, so that it is often allowed and often only almost.
const rules = fc.constantFrom(...questions).chain(({ group, resource, verbs }) => {
  const [parent, subresource = 'status'] = resource.split('/');
  const some = (...words) => fc.uniqueArray(fc.constantFrom(...words), { minLength: 1, maxLength: 2 });
  return fc.record({
    apiGroups: some(group, group, '*', 'core', 'apps'),
    resources: some(resource, resource, '*', parent, `${parent}/*`, `*/${subresource}`),
    verbs: some(...verbs, '*', 'watch', 'GET'),
    resourceNames: fc.constantFrom([], [], [], ['one'], ['*']),
  });
});
const rows = fc.sample(
  fc.record({
    binding: fc.constantFrom('RoleBinding', 'ClusterRoleBinding'),
    rules: fc.array(rules, { minLength: 1, maxLength: 2 }),
  }),
  { seed: 16, numRuns: 120 },
);

describe('compliance on real control planes', () => {
  const plane = useEmptyCluster();
  const recorded = useRecordedCluster();
  let cosign;
  beforeWithPrograms(() => (cosign = locateProgram('cosign')));

  async function reportOf(selection) {
    const options = { kubeconfig: plane.kubeconfig, ...selection };
    return certify(await takeSnapshot(options), options);
  }

  async function isAllowed(name, { group, resource: path, inNamespace }, verb) {
    const [resource, subresource] = path.split('/');
    const resourceAttributes = { group, resource, subresource, verb, namespace: inNamespace ? 'shop' : undefined };
    const spec = { user: `system:serviceaccount:shop:${name}`, resourceAttributes };
    const { body } = await plane.request('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', { spec });
    return body.status.allowed;
  }

  it("finds nothing in Kubernetes' own bindings", async () => {
    const { checks } = await reportOf({ checks: 'rbac', allNamespaces: true });
    expect(checks).to.have.length(11);
    for (const { id, status, counts } of checks) expect([status, counts.compliant > 40], id).to.eql(['passed', true]);
  });

  it('does not assess what a namespace filter leaves out', async () => {
    const [{ controls }] = (await reportOf({ profile: 'cis', namespaces: ['kube-system'] })).frameworks;
    for (const id of ['5.1.1', '5.6.4'])
      expect(controls.find((control) => control.id === id).status, id).to.equal('not-assessed');
  });

  it('agrees with the authorizer on generated rules', async () => {
    await loadObjects(plane, [clusterObject('v1', 'Namespace', 'shop'), ...objectsOfRows(rows)]);
    // The authorizer reads from a cache. Once it knows these, it knows all that came before.
    await loadObjects(plane, [
      clusterRole('last', [rule('*', '*', '*')]),
      binding('RoleBinding', 'last-a', 'last'),
      binding('ClusterRoleBinding', 'last-b', 'last'),
    ]);
    for (const name of ['last-a', 'last-b']) while (!(await isAllowed(name, questions[0], 'get')));

    const { checks } = await reportOf({ checks: Object.keys(asked).join(), allNamespaces: true });
    for (const { id, objects } of checks) {
      const allowed = await pLimit(8).map(rows, async (_, index) => {
        for (const question of asked[id])
          for (const verb of question.verbs)
            if (await isAllowed(`row-${index}`, question, verb)) return [`row-${index}`];
        return [];
      });
      const found = objects.filter(({ status, name }) => status === 'non-compliant' && name.startsWith('row-'));
      expect(
        found.map(({ name }) => name),
        id,
      )
        .to.have.members(allowed.flat())
        .and.not.eql([]);
    }
  });

  it('needs the rights that rbac prints, and has errors without them', async () => {
    const { cli, run } = workspace();
    const statusesAs = async (user) => {
      const { report } = await run(['-A', '--profile', 'nsa', '--kubeconfig', plane.kubeconfig, '--as', user]);
      return new Set(report.frameworks[0].controls.map(({ status }) => status));
    };
    const user = 'system:serviceaccount:kube-certify:kube-certify';
    expect([...(await statusesAs(user))]).to.have.members(['error', 'manual']);
    const { stdout } = await cli(['rbac', '-A', '--profile', 'nsa', '--kubeconfig', plane.kubeconfig]);
    await loadObjects(plane, loadAll(stdout));
    expect([...(await statusesAs(user))])
      .to.include('failed')
      .and.not.include('error');
  });

  describe('a signed CIS report across contexts', () => {
    const place = workspace({
      ...keyFiles('key', undefined, undefined, 'sesame'),
      'root.json': '{"mediaType":"application/vnd.dev.sigstore.trustedroot+json;version=0.1"}',
      'out/locked_out/report.html': '<title>Certified · kube-certify</title>',
    });
    const env = { KUBE_CERTIFY_KEY_PASSPHRASE: 'sesame', KUBECONFIG: place.path('kubeconfig') };
    const flags = ['-A', '--profile', 'cis', '--save-snapshot', 's.jsonl.gz', '--sign-key', 'key.pem', '-o', 'out'];
    let result;
    before(async () => {
      const targets = Object.entries({ prod: recorded, staging: plane, 'locked/out': { ...plane, token: 'wrong' } });
      const kubeconfig = {
        clusters: targets.map(([name, { server, caFile }]) => ({
          name,
          cluster: { server, 'certificate-authority': caFile },
        })),
        users: targets.map(([name, { token }]) => ({ name, user: { token } })),
        contexts: targets.map(([name]) => ({ name, context: { cluster: name, user: name } })),
      };
      place.write('kubeconfig', JSON.stringify(kubeconfig));
      result = await place.cli(['run', '--all-contexts', ...flags], { env });
    });

    function cosignAccepts(bundle, file) {
      const offline = ['--insecure-ignore-tlog', '--trusted-root', 'root.json'];
      const type = ['--type', 'https://in-toto.io/attestation/test-result/v0.1'];
      const args = ['verify-blob-attestation', '--key', 'key.pub', '--bundle', bundle, ...offline, ...type, file];
      return spawnSync(cosign, args, { cwd: place.folder, env: { HOME: place.folder } }).status === 0;
    }

    it('has a member for each, and one that cannot be read vouches for nothing', () => {
      const { members, frameworks } = JSON.parse(place.read('out/fleet.json'));
      expect([result.status, ...members.map(({ name, verdict }) => `${name} ${verdict}`)]).to.eql([
        1,
        'prod not-certified',
        'staging not-certified',
        'locked/out incomplete',
      ]);
      expect([...new Set(frameworks[0].controls.map(({ cells }) => cells[2].status))]).to.have.members([
        'error',
        'manual',
      ]);
      expect(place.read('out/locked_out/report.html')).to.include('<title>Incomplete');
    });

    describe('in a browser', () => {
      const open = useBrowser();

      it("leads from the fleet's page to a cluster's findings and back", async () => {
        const page = await open(place.path('out/fleet.html'));
        const { controls } = JSON.parse(place.read('out/prod/report.json')).frameworks[0];
        const { id } = controls.find(({ status }) => status === 'failed');
        const row = page.getByRole('row', { name: `${id} ` }).first();
        await row.getByRole('link', { name: /^prod: Failed/ }).click();
        expect(await page.locator('.control[open]').innerText()).to.include(id);
        await page.getByRole('link', { name: '← Fleet' }).click();
        await row.getByRole('link', { name: /^locked\/out: / }).click();
        await page.waitForURL(/locked_out/);
        expect(await page.title()).to.match(/^Incomplete/);
      });
    });

    it('is verified by cosign and by verify', async () => {
      const signed = ['out/prod/report.json', 'out/prod/s.jsonl.gz', 'out/staging/report.json'];
      expect(signed.map((file) => cosignAccepts('out/prod/report.sigstore.json', file))).to.eql([true, true, false]);
      expect(cosignAccepts('out/fleet.sigstore.json', 'out/fleet.json')).to.equal(true);
      const verify = () =>
        place.cli(['verify', 'out/staging/report.json', '--from', 'out/staging/s.jsonl.gz', '--key', 'key.pub']);
      expect((await verify()).status).to.equal(0);
      place.write('out/staging/report.json', `${place.read('out/staging/report.json')} `);
      expect(await verify()).to.include({ status: 1 });
    });

    it('is refused before anything is read for a misspelt context or a locked key', async () => {
      const refusal = (contexts, own) =>
        place.cli(['run', '--contexts', contexts, ...flags, '-o', 'none'], { env: { ...env, ...own } });
      const [misspelt, locked] = await Promise.all([
        refusal('prod,stagin'),
        refusal('prod', { KUBE_CERTIFY_KEY_PASSPHRASE: '' }),
      ]);
      expect([misspelt.status, locked.status, existsSync(place.path('none'))]).to.eql([2, 2, false]);
      expect(misspelt.stderr).to.include('Did you mean "staging"?');
    });
  });
});
