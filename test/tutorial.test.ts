import { execSync } from 'node:child_process';
import { expect } from 'chai';
import { readPackageFile } from '../lib/support/package-files.ts';
import { escapeRegExp } from '../lib/support/text.ts';
import { workspace } from './support/command.ts';
import { useRegistry } from './support/registry.ts';

const blocksOf = (language) =>
  [...readPackageFile('docs/tutorial.md').matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(
    ([, block]) => block,
  );

describe('the tutorial', () => {
  const registry = useRegistry({ 'nginxinc/nginx-unprivileged:1.27': { platforms: ['linux/amd64', 'linux/arm64'] } });

  it('shows what its commands print, and reaches CERTIFIED with one fix --write', async () => {
    const { cli, folder } = workspace({
      'deploy/web.yaml': blocksOf('yaml')[0],
      'kube-certify.yaml': `images: {mirrors: [{from: docker.io, to: "${registry.host}"}]}`,
      // The reader has no config, so this one is no part of the change.
      '.gitignore': 'kube-certify.yaml',
    });
    const steps = blocksOf('console').flatMap((block) => block.split(/^\$ /m).slice(1));
    const statuses = [];
    for (const step of steps) {
      const [command, ...shown] = step.trimEnd().split('\n');
      if (command === 'echo $?') {
        expect([String(statuses.at(-1))]).to.eql(shown);
        continue;
      }
      if (!command.startsWith('kube-certify ')) {
        const identity = { GIT_AUTHOR_NAME: 'Test', GIT_COMMITTER_NAME: 'Test', EMAIL: 'test@example.com' };
        execSync(command, { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, ...identity } });
        continue;
      }
      const { status, stdout } = await cli(command.split(' ').slice(1));
      statuses.push(status);
      const parts = shown.join('\n').split(/\n?…\n?/);
      expect(stdout, command).to.match(new RegExp(parts.map(escapeRegExp).join('.*'), 's'));
    }
    expect(statuses).to.eql([0, 1, 1, 0, 1, 0]);
  });
});
