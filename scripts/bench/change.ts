// A pull request that changes one overlay of many.
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packageFile } from '../../lib/support/package-files.ts';
import { locateProgram } from '../programs.ts';
import { compare, type Figure } from './measure.ts';
import { writeOverlays } from './overlays.ts';

/** The run with --since, and the full run on the same files. */
export function measureChange(folder: string, overlays = 100, rounds = 5): Promise<Record<'since' | 'full', Figure>> {
  const repository = join(folder, 'pull-request');
  const [first = ''] = writeOverlays(repository, overlays);
  const git = (...args: string[]): unknown =>
    execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', ...args], {
      cwd: repository,
      env: { PATH: process.env.PATH, HOME: folder },
    });
  git('init', '--initial-branch=main');
  git('add', '--all');
  git('commit', '--message=Add the overlays');
  git('switch', '--quiet', '--create', 'topic');
  appendFileSync(join(first, 'kustomization.yaml'), 'commonAnnotations: {owner: shop}\n');
  git('commit', '--all', '--message=Name an owner');

  const path = `PATH=${dirname(locateProgram('kustomize'))}:${process.env.PATH}`;
  const full = ['env', path, process.execPath, packageFile('dist/cli.js'), 'run', '--from', 'pull-request'];
  return compare({ since: [...full, '--since', 'main'], full }, rounds, folder);
}
