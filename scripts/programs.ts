// Finds the real programs that the tests and the benchmark run.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { packageFile } from '../lib/support/package-files.ts';

const CONDA_PACKAGES = {
  etcd: 'etcd',
  'kube-apiserver': 'kubernetes-server=1.34',
  'kube-controller-manager': 'kubernetes-server=1.34',
  'kube-scheduler': 'kubernetes-server=1.34',
  kubectl: 'kubernetes-client=1.34',
  helm: 'kubernetes-helm',
  kustomize: 'kustomize',
  actionlint: 'actionlint',
  cosign: 'cosign',
  crane: 'crane',
  'pre-commit': 'pre-commit',
  zsh: 'zsh',
  trivy: 'trivy',
  time: 'time',
} as const;

// conda-forge has no build of these. They are unpacked, since installing the package would start a service.
const DEBIAN_PACKAGES = { 'docker-registry': 'docker-registry' } as const;

export type Program = keyof typeof CONDA_PACKAGES | keyof typeof DEBIAN_PACKAGES;

export class MissingProgram extends Error {}

export function findOnPath(name: string, firstIn: (string | undefined)[] = []): string | undefined {
  return [...firstIn, ...(process.env.PATH ?? '').split(delimiter)]
    .flatMap((folder) => (folder ? [join(folder, name)] : []))
    .find((file) => existsSync(file));
}

interface ProgramSource {
  file: string;
  /** Returns what the installer said. */
  install(): string | null;
  advice: string;
}

function fromConda(name: string, spec: string): ProgramSource {
  const prefix = packageFile(`.cache/programs/${spec.replace('=', '-')}`);
  const create = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '-c', 'conda-forge', spec];
  return {
    file: join(prefix, 'bin', name),
    install: () => spawnSync('micromamba', create, { encoding: 'utf8' }).stderr,
    advice: `install micromamba, which then fetches conda-forge's ${spec}`,
  };
}

function fromDebian(name: string, spec: string): ProgramSource {
  const cwd = packageFile(`.cache/programs/${spec}`);
  return {
    file: join(cwd, 'usr/bin', name),
    install() {
      mkdirSync(cwd, { recursive: true });
      const script = 'apt-get download "$0" && dpkg --extract "$0"_*.deb .';
      return spawnSync('sh', ['-c', script, spec], { cwd, encoding: 'utf8' }).stderr;
    },
    advice: `run "apt-get update", so that Debian's ${spec} can be fetched`,
  };
}

const INSTALLATIONS = Object.fromEntries([
  ...Object.entries(CONDA_PACKAGES).map(([name, spec]) => [name, fromConda(name, spec)]),
  ...Object.entries(DEBIAN_PACKAGES).map(([name, spec]) => [name, fromDebian(name, spec)]),
]) as Record<Program, ProgramSource>;

/** The program from KUBEBUILDER_ASSETS or PATH, else conda-forge's or Debian's build, put into .cache/. */
export function locateProgram(name: Program): string {
  const installed = findOnPath(name, [process.env.KUBEBUILDER_ASSETS]);
  if (installed) return installed;

  const { file, install, advice } = INSTALLATIONS[name];
  if (existsSync(file)) return file;
  const complaint = install();
  if (existsSync(file)) return file;
  throw new MissingProgram(
    `${name} was not found. Put it on PATH or in KUBEBUILDER_ASSETS, or ${advice}. ${complaint ?? ''}`.trim(),
  );
}
