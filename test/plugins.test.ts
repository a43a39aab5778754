import { expect } from 'chai';
import { kinds } from '../lib/check/plugin-api.ts';
import { BUILTIN_TYPES } from '../lib/kubernetes/api/kinds.ts';
import { documents } from './support/checks.ts';
import { workspace } from './support/command.ts';
import { pod } from './support/objects.ts';

const pluginWith = (fields) => `export default ({ compliant, kinds, subjects }) => ({
  id: 'ours', suite: 'team', description: 'D.', remediation: 'R.', inputs: { pods: subjects(kinds.Pod) },
  run: ({ pods }) => pods.map((pod) => compliant(pod, 'Fine.')), ${fields} });`;

const runWith = (plugin, args = ['--checks', 'plugin'], config = '') =>
  workspace({
    'in.yaml': documents([pod('p')]),
    'conf/c.yaml': `plugins: [rules.mjs]\n${config}`,
    ...(plugin && { 'conf/rules.mjs': plugin }),
  }).run([...['-f', 'in.yaml', '-c', 'conf/c.yaml'], ...args]);

describe('a plugin', () => {
  for (const command of [
    ['run', '--from', 'in.yaml'],
    ['fix', '--from', 'in.yaml'],
    ['catalog'],
    ['rbac', '--offline'],
    ['snapshot', '--from', 'in.yaml', '-o', 's'],
  ]) {
    it(`is not loaded by ${command[0]} from a config that was only found`, async () => {
      const place = workspace({
        'kube-certify.yaml': 'plugins: [rules.mjs]',
        'rules.mjs': 'console.log("It ran")',
        'in.yaml': '',
      });
      const { status, stdout, stderr } = await place.cli(command);
      expect([status, stdout]).to.eql([2, '']);
      expect(stderr).to.include('--config');
    });
  }

  it('is found beside the config, and needs no import if it is a function', async () => {
    const { status, report } = await runWith(pluginWith(''));
    expect([status, report.checks[0].counts.compliant, report.config.plugins]).to.eql([0, 1, ['rules.mjs']]);
  });

  it('is advisory in the profiles that it does not name', async () => {
    const { report } = await runWith(pluginWith("mandatoryIn: ['strict']"), []);
    expect(report.checks.at(-1)).to.include({ id: 'ours', mandatory: false });
  });

  it("can name each of Kubernetes' own kinds", () => {
    expect(BUILTIN_TYPES.filter(({ kind }) => kinds[kind]?.kind !== kind)).to.eql([]);
    expect([kinds.Ingress.resource, kinds.Event.group]).to.eql(['ingresses', '']);
  });

  const withSettings = pluginWith(`settings: { teams: [], most: 1 },
    run: ({ pods }, { settings }) => [compliant(pods[0], JSON.stringify(settings))]`);

  it('gets its settings from the config, over its defaults', async () => {
    const { report } = await runWith(withSettings, undefined, 'pluginSettings: {ours: {teams: [till]}}');
    expect(report.checks[0].objects[0].reason).to.equal('{"teams":["till"],"most":1}');
  });

  for (const [settings, message] of [
    ['{our: {}}', 'no check of a plugin. Did you mean "ours"?'],
    ['{ours: {team: []}}', 'Did you mean "teams"?'],
    ['{ours: {teams: till}}', 'pluginSettings.ours.teams is text, but must be a list'],
  ]) {
    it(`with the settings ${settings} is a usage error`, async () => {
      const { status, stderr } = await runWith(withSettings, undefined, `pluginSettings: ${settings}`);
      expect([status, stderr.includes(message)], stderr).to.eql([2, true]);
    });
  }

  for (const [fault, plugin, message] of [
    ['is missing', undefined, 'Cannot read the plugin conf/rules.mjs'],
    ['does not parse', 'export default {', 'failed to load'],
    ['exports nothing', 'export const check = 1;', 'no check as its default export'],
    ['has a misspelt key', pluginWith('remedy: "R."'), 'remedy'],
    ['names a kind that does not exist', pluginWith('inputs: { a: subjects(kinds.Ingres) }'), 'was given undefined'],
    ['gives a kind as an input', pluginWith('inputs: { a: kinds.Pod }'), 'inputs.a: is a kind, which is not a view'],
    ['gives nothing as an input', pluginWith('inputs: { a: undefined }'), 'or one of views.workloads'],
    ['takes the id of one of ours', pluginWith("id: 'images-digest-pinned'"), 'already names'],
  ]) {
    it(`that ${fault} is a usage error`, async () => {
      const { status, stderr } = await runWith(plugin);
      expect([status, stderr.includes(message)], stderr).to.eql([2, true]);
    });
  }

  for (const [fault, run, message] of [
    ['throws', "run() { throw new Error('boom'); }", 'boom'],
    ['is async', "async run() { throw new Error('late'); }", 'not be async'],
    ['gives fields that are not lists', "run: ({ pods }) => [compliant(pods[0], 'Fine.', { a: 1 })]", 'fields.a'],
  ]) {
    it(`that ${fault} makes the run incomplete`, async () => {
      const { status, report } = await runWith(pluginWith(run));
      expect([status, report.checks[0].reason.includes(message)], report.checks[0].reason).to.eql([3, true]);
    });
  }
});
