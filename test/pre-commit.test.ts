import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { basename } from 'node:path';
import { expect } from 'chai';
import { packageFile } from '../lib/support/package-files.ts';
import { locateProgram } from '../scripts/programs.ts';
import { checkout } from './support/checkout.ts';
import { beforeWithPrograms } from './support/cluster.ts';
import { workspace } from './support/command.ts';
import { deployment } from './support/objects.ts';

const NO_SOURCES = new Set(['.git', '.cache', 'dist', 'node_modules', 'test']);

describe('the pre-commit hook', () => {
  let preCommit;
  beforeWithPrograms(() => (preCommit = locateProgram('pre-commit')));

  it('installs from a clone, passes old findings and stops a new one', () => {
    const hooks = checkout({});
    cpSync(packageFile('.'), hooks.folder, { recursive: true, filter: (path) => !NO_SOURCES.has(basename(path)) });
    hooks.commit();
    const repos = [{ repo: hooks.folder, rev: hooks.git('rev-parse', 'HEAD'), hooks: [{ id: 'kube-certify' }] }];
    const web = (image) => ({ 'web.yaml': deployment('web', {}, { image }) });
    const place = checkout({
      '.pre-commit-config.yaml': JSON.stringify({ repos }),
      '.gitignore': 'kube-certify-results/',
      ...web('reg.example/web:1.0'),
    });
    // "npm ci" has left all that the build needs in npm's cache.
    const cache = execFileSync('npm', ['config', 'get', 'cache'], { encoding: 'utf8' }).trim();
    const registry = execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim();
    const npm = { npm_config_cache: cache, npm_config_registry: registry, npm_config_offline: 'true' };
    const env = { PATH: process.env.PATH, HOME: workspace().folder, ...npm };
    const stage = (edits) => {
      place.edit(edits);
      place.git('add', '--all');
      return spawnSync(preCommit, ['run'], { cwd: place.folder, env, encoding: 'utf8' });
    };

    const harmless = stage(web('reg.example/web:1.1'));
    expect(harmless.status, harmless.stdout).to.equal(0);
    const { status, stdout } = stage(web('reg.example/web:latest'));
    expect(status).to.equal(1);
    expect(stdout).to.include('FAIL images-no-floating-tag').and.not.include('images-digest-pinned');
  }).timeout(600_000);
});
