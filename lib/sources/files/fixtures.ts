// The folders that hold a project's tests and examples, rather than what it deploys.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const AT_ANY_DEPTH = ['testdata', 'fixtures', '__snapshots__', '.chainsaw-test', '.kyverno-test'];
/** Anywhere else, one of these may be an environment. */
const OF_A_PROJECT = ['test', 'tests', 'e2e', 'examples', 'samples', 'docs', 'hack'];
const PROJECT_FILES = ['Chart.yaml', 'go.mod', 'Cargo.toml', 'pom.xml'];

/** A folder of overlays that try out the components of the kustomization beside it. */
const triesComponents = (folder: string): boolean =>
  basename(folder) === 'tests' &&
  ['kustomization.yaml', 'components'].every((name) => existsSync(join(dirname(folder), name))) &&
  !readdirSync(folder).some((name) => /\.(ya?ml|json)$/.test(name));

/** Why a folder is taken for fixtures, if it is. */
export function whyFixtures(folder: string): string | undefined {
  const name = basename(folder);
  if (AT_ANY_DEPTH.includes(name)) return `A folder named ${name} holds test data.`;
  if (name === 'vendor' && existsSync(join(folder, 'modules.txt'))) return 'It holds the sources of Go modules.';
  if (!OF_A_PROJECT.includes(name)) return undefined;
  const project = PROJECT_FILES.find((file) => existsSync(join(dirname(folder), file)));
  const beside = project ?? (triesComponents(folder) && "kustomization's components");
  return beside ? `A folder named ${name} beside a ${beside} holds nothing that is deployed.` : undefined;
}
