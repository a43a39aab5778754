// Reads a folder with the real helm and kustomize, in this process and cut off from this machine's settings.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { certify, takeSnapshot } from '../../index.ts';
import { locate } from '../../lib/snapshot/lines.ts';
import { writerAt } from '../../lib/snapshot/origin.ts';
import { locateProgram } from '../../scripts/programs.ts';
import { documents } from './checks.ts';
import { workspace } from './command.ts';
import { object } from './objects.ts';

export const locateRenderers = () => ['helm', 'kustomize'].map(locateProgram);

export const helmIn = ({ folder }, ...args) =>
  execFileSync(locateProgram('helm'), args, { cwd: folder, env: { HOME: folder }, stdio: 'ignore' });

/** A file's content is text, an object or a list of objects. */
const textOf = (content) => (typeof content === 'string' ? content : documents([content].flat()));

export const repository = (files) =>
  workspace(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, textOf(content)])));

export function write(place, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(place.path(name)), { recursive: true });
    writeFileSync(place.path(name), textOf(content));
  }
}

export async function readIn(place, options = {}) {
  const [environment, folder] = [process.env, process.cwd()];
  process.env = { PATH: [...locateRenderers().map(dirname), environment.PATH].join(delimiter), HOME: place.folder };
  process.chdir(place.folder);
  try {
    const notices = [];
    const snapshot = await takeSnapshot({ from: ['.'], onNotice: (text) => notices.push(text), ...options });
    const report = await certify(snapshot, options);
    const entries = (kind) => snapshot.entries.filter(({ object }) => object.kind === kind);
    return {
      snapshot,
      report,
      notices,
      entries,
      units: Object.fromEntries((report.units ?? []).map((unit) => [unit.name, unit])),
      /** "UNIT: NAMESPACE/NAME IMAGE" */
      pods: entries('Pod').map(
        ({ unit, object: { metadata, spec } }) =>
          `${unit}: ${metadata.namespace}/${metadata.name} ${spec.containers[0].image}`,
      ),
      causes: Object.fromEntries(report.coverage.unseen.map(({ name, cause }) => [name, cause])),
      unseen: Object.fromEntries(report.coverage.unseen.map(({ name, reason }) => [name, reason])),
    };
  } finally {
    process.env = environment;
    process.chdir(folder);
  }
}

export const read = (files, options) => readIn(repository(files), options);

/** "FILE:LINE WRITER" */
export function whereIs(entry, path) {
  const { file, line } = locate(entry, path);
  return `${file}:${line} ${writerAt(entry.origin, path)}`;
}

export const podText = (name, image = 'web:1') =>
  `apiVersion: v1\nkind: Pod\nmetadata:\n  name: ${name}\nspec:\n  containers:\n  - name: main\n    image: ${image}\n`;

/** A chart of one pod, which is named after the release and whose image shows three values. */
export const chart = (folder, name = 'web', version = '1.0.0') => ({
  [`${folder}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: ${version}\n`,
  [`${folder}/values.yaml`]: 'a: a0\nb: b0\nc: c0\n',
  [`${folder}/templates/pod.yaml`]: podText(
    '"{{ .Release.Name }}"',
    '"{{ .Chart.Name }}:{{ .Values.a }}-{{ .Values.b }}-{{ .Values.c }}"',
  ),
});

/** The chart in the folder web, with a pod for each [name, annotations]. */
export const hookedChart = (hooks) => ({
  ...chart('web'),
  'web/templates/pod.yaml': hooks
    .map(([name, annotations]) => podText(`${name}\n  annotations: ${JSON.stringify(annotations)}`))
    .join('---\n'),
});

const GIT = { kind: 'GitRepository', name: 'flux-system' };

export const fluxKustomization = (name, spec) =>
  object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', name, { spec: { sourceRef: GIT, ...spec } });

export const helmRelease = (name, spec = {}, chartSpec = {}) =>
  object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, {
    spec: { chart: { spec: { chart: './web', sourceRef: GIT, ...chartSpec } }, ...spec },
  });

export const application = (name, source, spec = {}) =>
  object('argoproj.io/v1alpha1', 'Application', name, {
    spec: {
      destination: { namespace: name },
      source: source && { repoURL: 'https://git.test/shop.git', ...source },
      ...spec,
    },
  });

export const fluxSource = (kind, name, spec) => object('source.toolkit.fluxcd.io/v1', kind, name, { spec });

export const configMap = (name, data) => object('v1', 'ConfigMap', name, { data });
