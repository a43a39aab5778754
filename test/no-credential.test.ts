// Plants a marker wherever a credential may stand, and searches all that every command prints or writes.
import { generateKeyPairSync } from 'node:crypto';
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { FORMAT_NAMES } from '../reports/index.ts';
import { documents } from './support/checks.ts';
import { beforeWithPrograms } from './support/cluster.ts';
import { object, pod } from './support/objects.ts';
import { application, helmRelease, locateRenderers, podText, readIn, repository } from './support/repository.ts';

const MARKER = /CANARY|Q0FOQVJZ/i;

// With the characters at which a pattern might take a value to end.
const around = fc.string({ unit: fc.constantFrom(...`aZ7-_.'"@:/#&;=+ `), maxLength: 4 });
const choices = fc.record({
  secret: fc.tuple(around, around).map(([one, other]) => `CANARY${one}x${other}CANARY`),
  name: fc.constantFrom('DB_PASSWORD', 'apiToken', 'ADMIN_PASWORD', 'client-secret'),
  valueKey: fc.constantFrom('vaule', 'Value', 'values', 'valu'),
  scheme: fc.constantFrom('https', 'ssh', 'git::https'),
});

const failingChart = (folder, template, values = {}) => ({
  [`${folder}/Chart.yaml`]: 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
  [`${folder}/values.yaml`]: JSON.stringify(values),
  [`${folder}/templates/login.yaml`]: template,
});

function filesWith({ secret, name, valueKey, scheme }) {
  const quoted = JSON.stringify(secret);
  const url = `${scheme}://deploy:${secret}@git.example.test/shop.git`;
  const outdated = '  nodeSelector: {beta.kubernetes.io/os: linux}\n';
  return {
    'in/beside-an-edit.yaml': `${podText('near')}    env: [{name: ${name}, value: ${quoted}}]\n${outdated}  # password: ${quoted}\n`,
    'in/on-its-line.json': JSON.stringify(
      pod('line', { nodeSelector: { 'beta.kubernetes.io/os': 'linux' } }, { args: [`--${name}=${secret}`] }),
    ),
    'in/misspelt.yaml': [
      pod(
        'misspelt',
        {},
        {
          env: [
            { name, [valueKey]: secret },
            { name: `${name}2`, value: { a: secret } },
          ],
        },
      ),
      object('v1', 'Secret', 'misspelt', { strngData: { a: secret }, data: { b: secret } }),
      object('v1', 'ConfigMap', 'settings', { data: { [name]: secret } }),
    ],
    'in/unparsed.yaml': `apiVersion: v1\nkind: Secret\nstringData:\n  a: ${quoted}: [\n`,
    'in/applications.yaml': [
      application('url', { repoURL: url, path: 'absent' }),
      application('token', { repoURL: 'https://CANARY@charts.example.test', chart: 'absent', targetRevision: '1.0.0' }),
      object('source.toolkit.fluxcd.io/v1', 'GitRepository', 'other', { spec: { url } }),
      helmRelease('source', {}, { sourceRef: { kind: 'GitRepository', name: 'other' } }),
      helmRelease('values', { values: { [name]: secret } }, { chart: './in/chart' }),
    ],
    'in/remote/kustomization.yaml': JSON.stringify({ resources: [`${url}//base`] }),
    ...failingChart(
      'in/chart',
      `{{ $it := index .Values "${name}" }}{{ fail (printf "%s %q %s %v" $it $it (b64enc $it) .Values) }}`,
      { [name]: `${secret}2` },
    ),
    ...failingChart('set', '{{ range .Values.db.password }}{{ end }}'),
    'patched/kustomization.yaml': JSON.stringify({ patches: [{ patch: `stringData: {a: ${quoted}}` }] }),
    'literal/kustomization.yaml': JSON.stringify({
      secretGenerator: [{ name: 'db', literals: [secret.replaceAll('=', '')] }],
    }),
    'kube-certify.yaml': JSON.stringify({
      sources: [{ url: url.replace('shop', 'platform'), path: 'set' }],
      variables: { [name.replace('-', '_')]: secret },
    }),
  };
}

const COMMANDS = [
  [
    `run -f in --format ${FORMAT_NAMES} --all-objects --save-snapshot out/s.jsonl --sign-key key.pem -o out/run`,
    'run -f in --since HEAD -o out/since',
    'run -f in/chart -o out/chart',
    'run -f set --set db.password=CANARY -o out/set',
    'run -f patched -o out/patched',
    'run -f literal -o out/literal',
    'snapshot -f in -o out/snapshot.jsonl',
    'init -f in -o out/config.yaml',
    'fix -f in --unsafe',
    'catalog',
    'rbac',
  ],
  [
    'report out/run/report.json --format html,sarif -o out/again',
    'verify out/run/report.json -f out/s.jsonl',
    'diff out/since/report.json out/run/report.json',
    'fleet out/run/report.json -o out/fleet',
    'fix -f in --write',
  ],
];

describe('a credential in the input', function () {
  this.timeout(300_000);
  let PATH;
  beforeWithPrograms(() => void (PATH = [...locateRenderers().map(dirname), process.env.PATH].join(':')));

  async function isInNoOutput(choice) {
    const { cli, folder, path, read, write } = repository({ 'out/.keep': '' });
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.test', ...args], {
        cwd: folder,
        env: { PATH },
        stdio: 'pipe',
      });
    write('in/beside-an-edit.yaml', podText('near'));
    for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) git(...args);
    for (const [file, content] of Object.entries(filesWith(choice)))
      write(file, typeof content === 'string' ? content : documents(content));
    write('key.pem', generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }));

    const search = async (command) => {
      const { status, stdout, stderr } = await cli(command.split(' '), { env: { PATH } });
      expect(stdout + stderr, command).not.to.match(MARKER);
      // A command that did not start would show nothing either.
      if (status === 2) expect(stderr, command).to.match(/cannot be rendered[^]*\[redacted\]/);
    };
    for (const commands of COMMANDS) await Promise.all(commands.map(search));
    for (const file of readdirSync(path('out'), { recursive: true }).map((name) => `out/${name}`))
      if (statSync(path(file)).isFile()) expect(read(file), file).not.to.match(MARKER);
  }

  it('is in no output of any command', () =>
    fc.assert(fc.asyncProperty(choices, isInNoOutput), { seed: 23, numRuns: 1, endOnFailure: true }));

  it('is in no snapshot or report, whatever characters it has', async () => {
    const property = fc.asyncProperty(choices, async (choice) => {
      const plain = Object.entries(filesWith(choice)).filter(([file]) => /^in\/[^/]*$/.test(file));
      const { snapshot, report, notices } = await readIn(repository(Object.fromEntries(plain)));
      expect(JSON.stringify([snapshot, report, notices]).match(/.{0,80}CANARY/)?.[0]).to.equal(undefined);
    });
    await fc.assert(property, { seed: 23, numRuns: 20, endOnFailure: true });
  });
});
