// What a layer does to an object, as far as that tells where a field was written.
import { resolve } from 'node:path';
import type { KubeObject } from '../../../../kubernetes/api/objects.ts';
import { type LineTree, subtreeAt } from '../../../../parse/line-tree.ts';
import type { YamlNode } from '../../../../parse/yaml.ts';
import type { Location, Writer } from '../../../../snapshot/origin.ts';
import { isRecord } from '../../../../support/collections.ts';
import { type PathStep, valueAt } from '../../../../support/field-path.ts';
import { reportedPath } from '../../paths.ts';
import { listAt, nodesIn, type SourceFiles, textAt } from '../../source-files.ts';
import type { Layer } from './layers.ts';
import { isTargetOf } from './targets.ts';

/** A value, and where it stands. */
export interface WrittenField extends YamlNode {
  file: string;
  writer: Writer;
}

/** An entry of `images`. */
export interface ImageRule {
  image: string;
  newName?: string;
  newTag?: string;
  location: Location;
}

export type LayerChange = WrittenField | ImageRule;

/** An object, with every name that it has had on its way through the layers. */
export interface TracedObject {
  object: KubeObject;
  names: string[];
}

export const writtenAt = ({ file, line }: Location, value: unknown, writer: Writer = 'unknown'): WrittenField => ({
  value,
  lines: { line },
  file,
  writer,
});

const shifted = ({ line, children }: LineTree, by: number): LineTree => ({
  line: line + by,
  children: children && new Map([...children].map(([key, child]) => [key, shifted(child, by)])),
});

/** Only a literal block keeps the lines of the text in it. */
function inlinePatch(text: string, location: Location, files: SourceFiles): WrittenField[] {
  const { file, line } = location;
  const isBlock = /[:-] +\|[-+\d]* *(#.*)?$/.test(files.text(file).split('\n')[line - 1] ?? '');
  return nodesIn(text).map(({ value, lines }) =>
    isBlock ? { value, lines: shifted(lines, line), file, writer: 'patch' } : writtenAt(location, value),
  );
}

/** An operation of a JSON patch, as the part of an object that it writes. */
function operationAsPatch(patch: WrittenField, operation: unknown, index: number): WrittenField[] {
  const [op, path] = [textAt(operation, 'op'), textAt(operation, 'path')];
  if (!path || (op !== 'add' && op !== 'replace')) return [];
  const { line } = subtreeAt(patch.lines, [index]);
  const steps = path.split('/').slice(1);
  const inner: YamlNode = { value: valueAt(operation, 'value'), lines: subtreeAt(patch.lines, [index, 'value']) };
  const node = steps.reduceRight(({ value, lines }, step): YamlNode => {
    const key = step === '-' ? '0' : step.replaceAll('~1', '/').replaceAll('~0', '~');
    return { value: step === '-' ? [value] : { [key]: value }, lines: { line, children: new Map([[key, lines]]) } };
  }, inner);
  return [{ ...patch, ...node }];
}

function patchesOf(layer: Layer, { object, names }: TracedObject, files: SourceFiles): WrittenField[] {
  return ['patchesStrategicMerge', 'patches', 'patchesJson6902'].flatMap((key) =>
    listAt(layer.settings, key).flatMap((entry, index) => {
      const target = valueAt(entry, 'target');
      if (isRecord(target) && !isTargetOf(target, object, names)) return [];
      const text = typeof entry === 'string' ? entry : (textAt(entry, 'path') ?? textAt(entry, 'patch') ?? '');
      const path = resolve(layer.folder, text);
      const patches = files.text(path)
        ? files.nodes(path).map((node): WrittenField => ({ ...node, file: reportedPath(path), writer: 'patch' }))
        : inlinePatch(text, layer.at(key, index, ...(isRecord(entry) ? ['patch'] : [])), files);
      return patches.flatMap((patch) => {
        const { value } = patch;
        if (Array.isArray(value)) return value.flatMap((operation, at) => operationAsPatch(patch, operation, at));
        const isNamed =
          textAt(value, 'kind') === object.kind && names.includes(textAt(value, 'metadata', 'name') ?? '');
        return target || isNamed ? patch : [];
      });
    }),
  );
}

function settingsOf(layer: Layer, { names }: TracedObject): WrittenField[] {
  const { settings } = layer;
  const everywhere = (steps: PathStep[], metadata: object): WrittenField =>
    writtenAt(layer.at(...steps), { metadata, spec: { template: { metadata } } });
  const labels = listAt(settings, 'labels').map((entry, index) =>
    everywhere(['labels', index], { labels: valueAt(entry, 'pairs') }),
  );
  const replicas = listAt(settings, 'replicas').flatMap((entry, index) =>
    names.includes(textAt(entry, 'name') ?? '')
      ? writtenAt(layer.at('replicas', index, 'count'), { spec: { replicas: valueAt(entry, 'count') } })
      : [],
  );
  const { namespace, commonLabels, commonAnnotations } = settings;
  return [
    ...(namespace ? [writtenAt(layer.at('namespace'), { metadata: { namespace } })] : []),
    ...(commonLabels ? [everywhere(['commonLabels'], { labels: commonLabels })] : []),
    ...(commonAnnotations ? [everywhere(['commonAnnotations'], { annotations: commonAnnotations })] : []),
    ...labels,
    ...replicas,
  ];
}

const imagesOf = (layer: Layer): ImageRule[] =>
  listAt(layer.settings, 'images').map((entry, index) => ({
    image: textAt(entry, 'name') ?? '',
    newName: textAt(entry, 'newName'),
    newTag: textAt(entry, 'newTag'),
    location: layer.at('images', index, ['digest', 'newTag', 'newName'].find((key) => textAt(entry, key)) ?? 'name'),
  }));

/** In the order in which kustomize applies them. */
export const changesOf = (layer: Layer, subject: TracedObject, files: SourceFiles): LayerChange[] => [
  ...patchesOf(layer, subject, files),
  ...settingsOf(layer, subject),
  ...imagesOf(layer),
];
