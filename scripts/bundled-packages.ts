// The packages whose code is in the bundle. Their licences have to travel with it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unique, uniqueSorted } from '../lib/support/collections.ts';

export interface BundledPackage {
  name: string;
  version: string;
  folder: string;
}

export const packagesBehind = (files: string[]): BundledPackage[] =>
  unique(files.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [])).map((folder) => ({
    ...(JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as BundledPackage),
    folder,
  }));

function licenceIn(folder: string): string {
  const file = readdirSync(folder).find((name) => /^licen[sc]e/i.test(name));
  if (!file) throw new Error(`${folder} has no licence file`);
  return readFileSync(join(folder, file), 'utf8').trim();
}

export const licencesOf = (packages: BundledPackage[]): string =>
  uniqueSorted(packages.map(({ name, version, folder }) => `# ${name} ${version}\n\n${licenceIn(folder)}\n`)).join(
    '\n',
  );
