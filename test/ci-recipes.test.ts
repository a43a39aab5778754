import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { expect } from 'chai';
import { load } from 'js-yaml';
import { packageFile, readPackageFile } from '../lib/support/package-files.ts';
import { locateProgram } from '../scripts/programs.ts';
import { documents } from './support/checks.ts';
import { checkout, gitIn } from './support/checkout.ts';
import { beforeWithPrograms } from './support/cluster.ts';
import { workspace } from './support/command.ts';
import { deployment } from './support/objects.ts';

const floating = documents([deployment('web', {}, { image: 'nginx' })]);
const actionText = readPackageFile('action.yml');
const action = load(actionText);
const step = (id) => action.runs.steps.find((candidate) => candidate.id === id);

/** Runs a script as a runner does. `npm` is a stand-in that runs `npmScript`, since the real one needs a registry. */
function runScript(place, script, env, npmScript = '') {
  chmodSync(place.write('bin/npm', `#!/bin/sh\necho "$*" >> "$HOME/npm.log"\n${npmScript}\n`), 0o755);
  return spawnSync('bash', ['--noprofile', '--norc', '-eo', 'pipefail', place.write('step.sh', script)], {
    cwd: place.folder,
    encoding: 'utf8',
    env: { PATH: `${place.path('bin')}:${process.env.PATH}`, HOME: place.folder, TMPDIR: place.folder, ...env },
  });
}

function runAction(place, inputs, github = {}) {
  const { run, env } = step('certify');
  const valueOf = (_, name) => inputs[name] ?? action.inputs[name].default ?? '';
  const result = runScript(place, run, {
    ...Object.fromEntries(
      Object.entries(env).map(([key, text]) => [
        key,
        text.replace(/^\$\{\{ inputs\.([\w-]+) \}\}$/, valueOf).replace(/^\$\{\{ github\..*/, ''),
      ]),
    ),
    ...github,
    GITHUB_ACTION_PATH: packageFile('.'),
    GITHUB_OUTPUT: place.write('github/output', ''),
    GITHUB_STEP_SUMMARY: place.write('github/summary', ''),
  });
  return { ...result, output: place.read('github/output'), summary: place.read('github/summary') };
}

describe('the GitHub Action', () => {
  const checks = 'images-no-floating-tag';

  it('fails on a finding, and still writes the summary, the verdict and every format', () => {
    const place = workspace({ 'my app/web.yaml': floating, 'ok.yaml': documents([deployment('ok')]) });
    const { status, output, summary } = runAction(place, { from: 'my app\r\n  ok.yaml\n\n', checks });
    expect([status, output]).to.eql([1, 'verdict=not-certified\n']);
    expect(summary).to.include('Not certified').and.include('Read 2 objects');
    for (const file of ['report.json', 'report.html', 'junit.xml', 'report.sarif'])
      expect(existsSync(place.path(`kube-certify-results/${file}`)), file).to.equal(true);
  });

  it('hands every input on', () => {
    const till = documents([deployment('till', {}, {}, { namespace: 'till' })]);
    const place = workspace({
      'web.yaml': `${floating}\n---\n${till}`,
      'ours.yaml': 'images: {floatingTags: [latest, tip]}',
    });
    const inputs = { from: 'web.yaml', namespaces: 'shop, till', profile: 'strict', checks, config: 'ours.yaml' };
    runAction(place, { ...inputs, 'output-dir': 'first', args: '--all-objects\n--selector=app in (web)' });
    const { selection, config } = JSON.parse(place.read('first/report.json'));
    expect(selection).to.include({ profile: 'strict', checks, allObjects: true });
    expect(config.targets).to.deep.include({ namespaces: ['shop', 'till'], selector: 'app in (web)' });
    expect(config.images.floatingTags).to.include('tip');
    const { status, output } = runAction(place, { ...inputs, baseline: 'first/report.json' });
    expect([status, output]).to.eql([0, 'verdict=not-certified\n']);
  });

  it('hands on the inputs for a repository', () => {
    const place = workspace({ 'app/web.yaml': floating, 'app/old.yaml': 'kind: [' });
    const inputs = { from: 'app', checks, exclude: '**/old.yaml', 'kube-version': '1.30', 'api-versions': 'a.io/v1' };
    runAction(place, { ...inputs, registries: 'false', 'fetch-charts': 'false' });
    const { config, coverage } = JSON.parse(place.read('kube-certify-results/report.json'));
    expect(config.kubernetes).to.deep.include({ version: '1.30', apiVersions: ['a.io/v1'] });
    expect([coverage.outOfScope.files, config.images.readRegistries]).to.eql([1, false]);
  });

  it('judges only the pull request with "since: auto", also in a clone of one commit', () => {
    const origin = checkout({ 'web.yaml': floating });
    origin.git('switch', '--create', 'topic');
    origin.commit({ 'till.yaml': deployment('till') });
    const place = workspace();
    gitIn(place, 'clone', '--depth=1', '--branch=topic', `file://${origin.folder}`, '.');
    const inputs = { since: 'auto', checks, 'output-dir': workspace().folder };

    const { status, output, summary } = runAction(place, inputs, { GITHUB_BASE_REF: 'main' });
    expect([status, output]).to.eql([0, 'verdict=certified\n']);
    expect(summary).to.include('change certified').and.include('Deployment shop/till is added');
    expect(runAction(place, inputs), 'on a push').to.include({ status: 1, output: 'verdict=not-certified\n' });
  });

  it('takes no input for code', () => {
    for (const { run = '' } of action.runs.steps) expect(run).not.to.include('${{');
    const place = workspace({ 'web.yaml': floating });
    const text = '$(touch ran) `touch ran`"; touch ran; "';
    for (const name of Object.keys(action.inputs)) runAction(place, { from: 'web.yaml', checks, [name]: text });
    expect(existsSync(place.path('ran'))).to.equal(false);
  });

  it("keeps the runner from obeying a manifest's text", () => {
    const { stdout } = runAction(workspace({ 'web.yaml': floating }), { from: 'web.yaml', checks });
    expect(stdout).to.match(/^::stop-commands::([\w-]{36})\n.*nginx.*\n::\1::\n$/s);
  });

  it("does not show an earlier run's reports when this one cannot start", () => {
    const place = workspace({ 'web.yaml': floating });
    runAction(place, { from: 'web.yaml', checks });
    expect(runAction(place, { from: 'gone.yaml' })).to.include({ status: 2, output: '', summary: '' });
  });

  it('builds itself once', () => {
    const place = workspace({ 'action/package.json': '{}' });
    const build = () => runScript(place, step('build').run, { GITHUB_ACTION_PATH: place.path('action') }).status;
    expect(build()).to.equal(0);
    place.write('action/dist/cli.js', '');
    expect(build()).to.equal(0);
    expect(place.read('npm.log')).to.match(/^ci .*\nrun build .*\n$/);
  });

  describe('by actionlint', () => {
    let actionlint;
    beforeWithPrograms(() => (actionlint = locateProgram('actionlint')));

    // actionlint holds a workflow to an action's inputs and outputs only if the action is in the same repository.
    function lint(workflow) {
      const place = workspace({
        '.git/HEAD': '',
        'action.yml': actionText,
        '.github/workflows/certify.yml': workflow.replace('OWNER/kube-certify@COMMIT', './'),
      });
      return spawnSync(actionlint, [], { cwd: place.folder, encoding: 'utf8' });
    }
    const example = readPackageFile('examples/ci/github.yml');

    it('accepts the example workflow', () => expect(lint(example)).to.include({ status: 0, stdout: '' }));

    it('would notice an input that the action lacks', () => {
      expect(lint(example.replace('profile:', 'profil:')).stdout).to.include('"profil" is not defined');
    });
  });
});

describe('the script of the recipe', () => {
  const task = load(readPackageFile('examples/ci/tekton-task.yaml')).spec;
  const job = load(readPackageFile('examples/ci/gitlab-ci.yml')).certify;
  const parameter = (value) => task.params.find(({ name }) => value === `$(params.${name})`).default ?? 'ours.tgz';
  const recipes = {
    GitLab: [job.script.join('\n'), { ...job.variables, CI_MERGE_REQUEST_DIFF_BASE_SHA: 'main' }],
    Tekton: [
      task.steps[0].script,
      Object.fromEntries(task.steps[0].env.map(({ name, value }) => [name, parameter(value)])),
    ],
  };

  for (const [system, [script, env]] of Object.entries(recipes)) {
    it(`for ${system} installs a tarball, fails on a finding and leaves a JUnit report`, () => {
      const place = checkout({ 'README.md': '' });
      place.write('deploy/web.yaml', floating);
      const install = 'mkdir -p "$3/node_modules/.bin" && ln -s "$CLI" "$3/node_modules/.bin/kube-certify"';
      const { status, stderr } = runScript(place, script, { ...env, CLI: packageFile('dist/cli.js') }, install);
      expect(status, stderr).to.equal(1);
      expect(place.read('npm.log')).to.match(/^install --prefix .*\.tgz\n$/);
      expect(place.read(job.artifacts.reports.junit)).to.include('<failure');
    });
  }
});
