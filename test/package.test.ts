// The package as its users get it: packed, and installed outside the checkout.
import { spawnSync } from 'node:child_process';
import { delimiter, dirname } from 'node:path';
import { expect } from 'chai';
import { packageFile } from '../lib/support/package-files.ts';
import { locateProgram } from '../scripts/programs.ts';
import { documents } from './support/checks.ts';
import { beforeWithPrograms } from './support/cluster.ts';
import { workspace } from './support/command.ts';
import { pod } from './support/objects.ts';

describe('the installed package', () => {
  const { folder, path, read, write } = workspace({ 'in.yaml': documents([pod('p', {}, { image: 'nginx' })]) });
  const PATH = [path('node_modules/.bin'), dirname(process.execPath), process.env.PATH].join(delimiter);
  const exec = (program, ...args) =>
    spawnSync(program, args, { cwd: folder, env: { PATH, HOME: folder }, encoding: 'utf8' });
  const succeed = (...command) => {
    const { status, stdout, stderr } = exec(...command);
    expect(status, stdout + stderr).to.equal(0);
    return stdout;
  };
  let kubectl;

  beforeWithPrograms(() => {
    kubectl = locateProgram('kubectl');
    const tarball = succeed('npm', 'pack', '--ignore-scripts', '--silent', packageFile('')).trim();
    write('package.json', JSON.stringify({ type: 'module', dependencies: { 'kube-certify': `file:${tarball}` } }));
    succeed('npm', 'install', '--offline', '--ignore-scripts', '--no-audit');
  });

  it('runs as kube-certify and writes every format', () => {
    expect(exec('kube-certify', 'run', '-f', 'in.yaml', '--format', 'html,junit,sarif,markdown,claim').status).to.equal(
      1,
    );
    expect(read('kube-certify-results/report.html')).to.contain('images-no-floating-tag');
    expect(succeed('kube-certify', 'catalog', '--format', 'html')).to.contain('tenancy-dedicated-namespace');
  });

  it('takes under 25 MB, and names the version of each library in it', () => {
    expect(parseInt(succeed('du', '-sk', 'node_modules'))).to.be.below(25_000);
    expect(read('node_modules/kube-certify/dist/THIRD-PARTY.md')).to.match(/^# @kubernetes\/client-node \d+\.\d+/m);
  });

  it('has an SBOM of the libraries in the bundle, and of no tool of the build', () => {
    const { bomFormat, components } = JSON.parse(read('node_modules/kube-certify/dist/sbom.cdx.json'));
    expect(bomFormat).to.equal('CycloneDX');
    expect(components.map(({ name }) => name))
      .to.include.members(['yargs', 'zod'])
      .and.not.include('eslint');
    for (const { purl } of components) expect(purl).to.match(/^pkg:npm\/.+@\d/);
  });

  it('runs as kubectl certify', () => {
    expect(succeed(kubectl, 'certify', 'run', '-f', 'in.yaml', '--checks', 'images-valid-reference')).to.contain(
      'CERTIFIED',
    );
  });

  it('works as a library', () => {
    write(
      'use.js',
      `import { certify, renderReport, saveSnapshot, takeSnapshot } from 'kube-certify';
       await saveSnapshot(await takeSnapshot({ from: ['in.yaml'] }), 'saved.jsonl');
       const report = await certify(await takeSnapshot({ from: ['saved.jsonl'] }), { checks: 'images' });
       console.log(report.verdict, await renderReport(report, 'junit'));`,
    );
    expect(succeed('node', 'use.js')).to.match(/^not-certified <\?xml/);
  });

  it('has types that a strict project can use', () => {
    write(
      'use.ts',
      `import { certify, compliant, defineCheck, kinds, subjects, takeSnapshot, type Verdict } from 'kube-certify';
       import { describeCertification } from 'kube-certify/mocha';
       export const verdict: Verdict = (await certify(await takeSnapshot({ namespaces: ['shop'] }))).verdict;
       await describeCertification({ profile: 'strict' });
       export default defineCheck({
         id: 'a', suite: 'b', description: 'C.', remediation: 'D.', inputs: { pods: subjects(kinds.Pod) },
         // @ts-expect-error A pod spec has no such field.
         run: ({ pods }) => pods.map((pod) => compliant(pod, pod.spec?.nodeNam ?? '')),
       });`,
    );
    const flags = ['--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2023'];
    succeed('node', packageFile('node_modules/typescript/bin/tsc'), ...flags, 'use.ts');
  });
});
