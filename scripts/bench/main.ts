// npm run bench -- [SCENARIO...] [--manifest FILE]. docs/performance.md describes the scenarios.
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { dump } from 'js-yaml';
import { packageFile } from '../../lib/support/package-files.ts';
import { type ControlPlane, startControlPlane } from '../control-plane.ts';
import { startRegistry } from '../local-registry.ts';
import { locateProgram } from '../programs.ts';
import { measureApplications } from './applications.ts';
import { measureChange } from './change.ts';
import { fetchedCharts } from './fetched-charts.ts';
import { fillCluster, writeExport, writeManifests, writePods } from './inputs.ts';
import { compare, type Figure } from './measure.ts';
import { writeOverlays } from './overlays.ts';
import { writePolicies } from './policies.ts';
import { writeImages } from './registry.ts';
import {
  CONFIG_FOR_ALL_CHECKS,
  createApplication,
  createEvent,
  createWatchedNamespace,
  namespaceOfApp,
  range,
} from './workload.ts';

const { values: flags, positionals } = parseArgs({ allowPositionals: true, options: { manifest: { type: 'string' } } });
const folder = mkdtempSync(join(tmpdir(), 'kube-certify-bench-'));
const at = (name: string): string => join(folder, name);
const ours = (...args: string[]): string[] => [process.execPath, packageFile('dist/cli.js'), ...args];

function print(title: string, figures: Record<string, Figure>, ...conclusions: string[]): void {
  console.log(`\n${title}`);
  for (const [name, { seconds, megabytes }] of Object.entries(figures))
    console.log(`  ${name.padEnd(14)}${seconds.toFixed(2).padStart(8)} s${megabytes.toFixed(0).padStart(7)} MB`);
  for (const conclusion of conclusions) console.log(`  ${conclusion}`);
}

const ratio = (a: Figure, b: Figure): string => `${(a.seconds / b.seconds).toFixed(2)}×`;

async function againstTrivy(title: string, path: string, rounds: number, goal: number): Promise<void> {
  const offline = ['--skip-check-update', '--disable-telemetry', '--skip-version-check'];
  const commands = {
    'kube-certify': ours('run', '--from', path, '--profile', 'strict'),
    trivy: [locateProgram('trivy'), 'config', ...offline, path],
  };
  const figures = await compare(commands, rounds, folder);
  print(
    title,
    figures,
    `${ratio(figures.trivy, figures['kube-certify'])} as fast (goal: ${goal}×). trivy runs more checks than strict does.`,
  );
}

async function withCluster(
  pods: number,
  use: (plane: ControlPlane) => Promise<void>,
  { areRunning = false, apiServerFlags = [] as string[] } = {},
): Promise<void> {
  const plane = await startControlPlane(apiServerFlags);
  try {
    await fillCluster(plane, pods, { areRunning });
    await use(plane);
  } finally {
    await plane.stop();
  }
}

async function live(plane: ControlPlane): Promise<void> {
  // Bundled, so that the baseline does not pay for compiling TypeScript.
  const outfile = at('list-floor.mjs');
  await build({
    entryPoints: [packageFile('scripts/bench/list-floor.ts')],
    bundle: true,
    format: 'esm',
    platform: 'node',
    outfile,
  });
  const commands = {
    'kube-certify': ours('run', '-A', '--kubeconfig', plane.kubeconfig),
    'list-floor': [process.execPath, outfile, plane.server, plane.caFile, plane.token],
  };
  const figures = await compare(commands, 9, folder);
  print(
    '20,000 pods, live',
    figures,
    `${ratio(figures['kube-certify'], figures['list-floor'])} the time (goal: at most 1.25×, in 300 MB)`,
  );
}

async function largest(plane: ControlPlane): Promise<void> {
  const commands = {
    'run and save': ours(
      'run',
      '-A',
      '--kubeconfig',
      plane.kubeconfig,
      '--save-snapshot',
      'saved.jsonl.gz',
      '-o',
      'live',
    ),
    replay: ours('run', '--from', 'saved.jsonl.gz', '-o', 'replay'),
  };
  const figures = await compare(commands, 1, folder);
  if (!readFileSync(at('live/report.json')).equals(readFileSync(at('replay/report.json'))))
    throw new Error('the replay gave another report');
  const size = (statSync(at('saved.jsonl.gz')).size / 2 ** 20).toFixed(0);
  print(
    '150,000 running pods, live',
    figures,
    `The snapshot takes ${size} MB, and replays to the same report (goal: in 1,024 MB).`,
  );
}

async function scaling(): Promise<void> {
  writeFileSync(at('all.json'), JSON.stringify(CONFIG_FOR_ALL_CHECKS));
  const inputs: Record<string, (path: string, times: number) => string | Promise<string>> = {
    '1,000 files': (path, times) => writeManifests(path, 1000 * times),
    '10,000 pods': (path, times) => writeExport(path, 1000 * times, createApplication),
    '20,000 events': (path, times) => writeExport(path, 20_000 * times, createEvent),
    '50 operators in 100 namespaces': (path, times) => writeExport(path, 100 * times, createWatchedNamespace),
  };
  for (const [title, write] of Object.entries(inputs)) {
    const run = async (times: number): Promise<string[]> =>
      ours('run', '--from', await write(at(`${title} ${times}`), times), '--checks', 'all', '--config', 'all.json');
    printGrowth(`${title}, every check`, await compare({ once: await run(1), 'ten times': await run(10) }, 3, folder));
  }
}

/** Each waiver names one workload, half of them by a pattern. A tenth of them match a finding. */
async function waivers(): Promise<void> {
  const apps = 2616;
  const input = await writeExport(at('waived'), apps, createApplication);
  const waivers = range(3000).map((index) => ({
    check: index % 2 ? 'images-*' : 'images-digest-pinned',
    namespace: namespaceOfApp(index),
    name: index % 4 < 2 ? `app-${index}` : `*-${index}`,
    reason: 'The vendor publishes tags only.',
  }));
  writeFileSync(at('waivers.yaml'), dump({ waivers }));
  const run = ours('run', '--from', input, '--profile', 'strict');
  const figures = await compare({ without: run, with: [...run, '--config', 'waivers.yaml'] }, 9, folder);
  print('3,000 waivers on 34,000 objects', figures, `${ratio(figures.with, figures.without)} the time (goal: 1.2×)`);
}

async function digests(): Promise<void> {
  const registry = await startRegistry();
  try {
    await writeImages(registry, folder, 200);
    const commands = {
      'kube-certify': ours('run', '--from', 'pods.yaml', '--registries', '--checks', 'registry-image-exists'),
      'its fix': ours('fix', '--from', 'pods.yaml', '--registries'),
      crane: ['sh', '-c', 'xargs -n 1 -P 8 "$0" digest < references.txt', locateProgram('crane')],
    };
    const figures = await compare(commands, 5, folder);
    print('200 references', figures, `${ratio(figures['kube-certify'], figures.crane)} crane's time (goal: below 1×)`);
  } finally {
    await registry.stop();
  }
}

/** Each of the 250 pods has 8 findings under the profile. */
async function fleet(): Promise<void> {
  writePods(at('pods.json'), 250);
  await compare({ member: ours('run', '--from', 'pods.json', '--profile', 'cis', '-o', 'member') }, 1, folder);
  const reports = range(200).map((index) => at(`member-${index}.json`));
  for (const report of reports) copyFileSync(at('member/report.json'), report);
  print(
    '200 reports of 2,000 findings',
    await compare({ fleet: ours('fleet', ...reports) }, 1, folder),
    '(goal: in 500 MB)',
  );
}

async function policies(): Promise<void> {
  const strict = ours('run', '--from', writeManifests(at('policed'), 1000), '--profile', 'strict');
  const commands = { strict, '20 policies': [...strict, '--policy', writePolicies(at('policies.json'))] };
  const figures = await compare(commands, 9, folder);
  print(
    '1,000 manifest files, with and without policies',
    figures,
    `${ratio(figures['20 policies'], figures.strict)} the time (goal: at most 2×)`,
  );
}

async function overlays(): Promise<void> {
  const kustomize = locateProgram('kustomize');
  const list = at('overlays.txt');
  writeFileSync(list, writeOverlays(at('repository'), 100).join('\n'));
  const commands = {
    'kube-certify': ['env', `PATH=${dirname(kustomize)}`, ...ours('run', '--from', 'repository')],
    kustomize: ['xargs', `--arg-file=${list}`, '--delimiter=\\n', '--max-args=1', '--max-procs=2', kustomize, 'build'],
  };
  const figures = await compare(commands, 5, folder);
  print(
    '100 overlays',
    figures,
    `${ratio(figures['kube-certify'], figures.kustomize)} the time of building them two at a time (goal: at most 1.2×)`,
  );
}

async function change(): Promise<void> {
  const figures = await measureChange(folder);
  print('One changed overlay of 100', figures, `${ratio(figures.since, figures.full)} the time (goal: at most 0.15×)`);
}

async function fetch(): Promise<void> {
  // The folder is the run's home, and so holds its cache.
  mkdirSync(at('fetch'));
  const { figures, downloads, laterRequests } = await fetchedCharts(at('fetch'), ours);
  print(
    '50 HelmReleases of 10 charts',
    figures,
    `${ratio(figures['warm cache'], figures['local copies'])} the time (goal: at most 1.2×)`,
    `The first run made ${downloads} downloads (goal: 10), and the later ones ${laterRequests} requests (goal: 0).`,
  );
}

function printGrowth(title: string, figures: Record<'once' | 'ten times', Figure>): void {
  print(title, figures, `${ratio(figures['ten times'], figures.once)} the time (goal: at most 11×)`);
}

/** Each workload has a finding, and a waiver whose name starts with a wildcard. */
async function wildcards(): Promise<void> {
  const run = (count: number): string[] => {
    const waivers = range(count).map((index) => ({ check: 'images-*', name: `*-${index}`, reason: 'Tags only.' }));
    writePods(at(`pods-${count}.json`), count);
    writeFileSync(at(`waivers-${count}.yaml`), dump({ waivers }));
    return ours('run', '--from', `pods-${count}.json`, '--config', `waivers-${count}.yaml`);
  };
  printGrowth('400 waivers that start with *', await compare({ once: run(400), 'ten times': run(4000) }, 3, folder));
}

// Each copy of 150,000 pods that the API server keeps takes several gigabytes.
const KEEP_NO_PODS = ['--watch-cache=false', '--disable-admission-plugins=PodSecurity,ResourceQuota'];

const SCENARIOS: Record<string, () => Promise<void>> = {
  live: () => withCluster(20_000, live),
  files: () => againstTrivy('1,000 manifest files', writeManifests(at('manifests'), 1000), 3, 50),
  manifest: () =>
    flags.manifest
      ? againstTrivy('One large manifest', resolve(process.env.INIT_CWD ?? '', flags.manifest), 9, 6)
      : Promise.resolve(console.log("\nOne large manifest: give --manifest FILE, such as Argo CD's install.yaml.")),
  waivers,
  policies,
  digests,
  fleet,
  overlays,
  change,
  fetch,
  applications: async () => printGrowth('400 Argo CD Applications', await measureApplications(folder, 400)),
  wildcards,
  scaling,
  largest: () => withCluster(150_000, largest, { areRunning: true, apiServerFlags: KEEP_NO_PODS }),
};

try {
  const names = positionals.length > 0 ? positionals : Object.keys(SCENARIOS);
  const stranger = names.find((name) => !Object.hasOwn(SCENARIOS, name));
  if (stranger) throw new Error(`"${stranger}" is none of the scenarios ${Object.keys(SCENARIOS).join(', ')}`);
  console.log(`Node ${process.version} on ${availableParallelism()} cores of ${cpus()[0]?.model}`);
  for (const name of names) await SCENARIOS[name]?.();
} finally {
  rmSync(folder, { recursive: true, force: true });
}
