import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { readPackageFile } from '../lib/support/package-files.ts';
import { documents } from '../test/support/checks.ts';
import { workspace } from '../test/support/command.ts';
import { deployment } from '../test/support/objects.ts';
import { commandName, longFlagsOf } from './command.ts';
import { COMMANDS } from './main.ts';

const files = { 'web.yaml': documents([deployment('web', {}, { image: 'nginx' })]) };
const web = ['--from', 'web.yaml', '--checks', 'images-no-floating-tag'];

describe('the command line', () => {
  for (const [args, message] of [
    [[], 'Name a command'],
    [['rnu'], 'There is no command "rnu". Did you mean "run"?'],
    [['run', '--profil=strict'], '"run" has no flag --profil. Did you mean "--profile"?'],
    [['run', '--from', 'web.yaml', 'api.yaml'], '"api.yaml". Each path needs its own --from.'],
    [['run', '--', 'web.yaml'], 'Nothing may follow "--"'],
    [['run', '--from'], '--from needs a value'],
    [['run', '--from', 'gone.yaml'], 'gone.yaml: no such file or folder'],
    [['run', ...web, '--config', 'gone.yaml'], 'gone.yaml: no such file or folder'],
    [['run', ...web, '--baseline', 'gone.json'], 'gone.json: no such file or folder'],
    [['run', ...web, '--baseline', 'web.yaml'], 'web.yaml is not a kube-certify report'],
    [['run', ...web, '--baseline', ''], '--baseline needs a path'],
    [['run', ...web, '-o', ''], '--output-dir needs a path'],
    [['run', ...web, '--checks', 'imgaes'], 'Did you mean "images"?'],
    [['run', ...web, '--profile', 'strikt'], 'Did you mean "strict"?'],
    [['run', ...web, '--format', 'sarf'], 'Did you mean "sarif"?'],
    [['run', ...web, '-A', '-n', 'shop'], 'mutually exclusive'],
    // With no cluster configured, only a refusal before the read can name the folder.
    [['run', '-o', 'web.yaml/out'], 'Cannot write into web.yaml/out'],
    [['run', '--save-snapshot', 'web.yaml/s.jsonl'], 'Cannot write into web.yaml'],
    [['diff', 'old.json'], 'The form is "kube-certify diff <old> <new>"'],
    [['report', '.'], 'it is a folder'],
    [['verify', 'report.json'], 'from'],
    [['completion', 'fish'], '"bash", "zsh"'],
  ]) {
    it(`refuses "${args.join(' ')}" in a few lines, and writes nothing`, async () => {
      const { cli, folder } = workspace(files);
      const { status, stdout, stderr } = await cli(args);
      expect([status, stdout, readdirSync(folder)]).to.eql([2, '', ['web.yaml']]);
      expect(stderr).to.include(message);
      expect(stderr.trim().split('\n').length).to.be.at.most(3);
    });
  }

  it('names a folder that it may not write', async function () {
    if (process.getuid?.() === 0) this.skip();
    const { cli, folder } = workspace(files);
    chmodSync(folder, 0o500);
    const { stderr } = await cli(['run', ...web]).finally(() => chmodSync(folder, 0o700));
    expect(stderr).to.include('permission denied');
  });

  it('takes flags as kubectl does: the last of a single one, all of a repeatable one, and -nNAME', async () => {
    const flags = ['--profile', 'tenant', '--profile=strict', '-nshop', '-n', 'a,b', '-lapp=web', '-o', 'first'];
    const { run, path } = workspace(files);
    const { report } = await run([...web, ...flags]);
    expect(report.selection.profile).to.equal('strict');
    expect(report.config.targets).to.deep.include({ namespaces: ['a', 'b', 'shop'], selector: 'app=web' });
    expect(existsSync(path('first'))).to.equal(false);
  });

  it('keeps its exit code and reports when the reader closes the pipe', async () => {
    const { start, read } = workspace(files);
    const child = start(['run', ...web, '-o', 'out']);
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect([status, stderr, JSON.parse(read('out/report.json')).verdict]).to.eql([1, '', 'not-certified']);
  });

  it('writes no colour into a pipe, and leaves no report of an earlier run', async () => {
    const { run, path } = workspace(files);
    await run([...web, '--format', 'html,junit,sarif,markdown']);
    const { stdout } = await run([...web, '--format', 'junit'], { env: { FORCE_COLOR: '1', CI: 'true' } });
    expect(stdout).to.include('NOT CERTIFIED').and.not.include('\u001b');
    expect(readdirSync(path('out'))).to.eql(['junit.xml', 'report.json']);
  });

  for (const command of COMMANDS) {
    it(`has help for ${commandName(command)}, and docs for each of its flags`, async () => {
      const { status, stdout } = await workspace().cli([commandName(command), '--help']);
      expect(status).to.equal(0);
      expect(stdout).to.include(`kube-certify ${commandName(command)}`);
      for (const flag of longFlagsOf(command)) expect(readPackageFile('docs/cli.md')).to.include(flag);
    });
  }
});
