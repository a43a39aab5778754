// Git checkouts for tests, cut off from this machine's settings.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { documents } from './checks.ts';
import { workspace } from './command.ts';

export const gitIn = ({ folder }, ...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: '1' },
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();

/** A PATH on which these programs come first. */
export const pathWith = (programs) => [...programs.map(dirname), process.env.PATH].join(delimiter);

/** A workspace whose branch main has the files. Each is text, an object, a list of objects, or null to delete it. */
export function checkout(files) {
  const place = workspace({ '.gitignore': 'out/\n' });
  const git = (...args) => gitIn(place, ...args);
  const edit = (edits) => {
    for (const [name, content] of Object.entries(edits)) {
      if (content === null) rmSync(place.path(name), { recursive: true, force: true });
      else place.write(name, typeof content === 'string' ? content : documents([content].flat()));
    }
  };
  const commit = (edits = {}) => {
    edit(edits);
    git('add', '--all');
    git('commit', '--allow-empty', '--message=Edit');
  };
  git('init', '--initial-branch=main');
  commit(files);
  return { ...place, git, edit, commit };
}
