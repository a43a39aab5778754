// Where a digest goes: after the reference in the text that wrote it, or into the `images` of a kustomization.
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { MADE_IN_RENDERING } from '../check/fix.ts';
import { EditRefused, type TextEdit } from '../parse/edit/edits.ts';
import { locate } from '../snapshot/lines.ts';
import { type Location, type Origin, writerAt } from '../snapshot/origin.ts';
import type { Entry } from '../snapshot/snapshot.ts';
import type { Unit } from '../snapshot/units.ts';
import { textAt } from '../sources/files/source-files.ts';
import { KUSTOMIZATION_NAMES } from '../sources/files/walk.ts';
import { hasFields } from '../support/collections.ts';
import { fieldPath, parseFieldPath, valueAt, valueAtSteps } from '../support/field-path.ts';
import { type EditTarget, targetAt, targetInObject } from './targets.ts';
import type { Workspace } from './workspace.ts';

export interface Pin {
  path: string;
  image: string;
  digest: string;
}

const CONTAINER_IMAGE = /\b(containers|initContainers)\[\d+\]\.image$/;

/** As kustomize splits a reference, with no defaults applied. */
function partsOf(image: string): { name: string; tag?: string } {
  const [, name = image, tag] = /^(.*?)(?::([^:/@]+))?(?:@.*)?$/.exec(image) ?? [];
  return { name, tag };
}

const imagesIn = (value: unknown): string[] =>
  hasFields(value)
    ? Object.entries(value).flatMap(([key, field]) =>
        key === 'image' && typeof field === 'string' ? field : imagesIn(field),
      )
    : [];

/** An entry of `images` rewrites every container of its name, so where there are several tags the name has one too. */
function entryNameOf({ image }: Pin, neighbours: Entry[]): string {
  const { name } = partsOf(image);
  const images = neighbours.flatMap(({ object }) => imagesIn(object));
  return images.some((other) => other !== image && partsOf(other).name === name) ? image : name;
}

/** With a digest alone, kustomize would drop the tag. */
const tagAndDigest = ({ image, digest }: Pin): object => {
  const { tag } = partsOf(image);
  return { ...(tag && { newTag: tag }), digest };
};

/** Kustomize and Flux write an entry as a map, and Argo CD as text. */
function givesImage(entry: unknown, image: string): boolean {
  if (typeof entry === 'string') return entry.endsWith(image);
  const { name, tag } = partsOf(image);
  const given = partsOf(textAt(entry, 'newName') ?? textAt(entry, 'name') ?? '');
  return given.name === name && (textAt(entry, 'newTag') ?? tag) === tag;
}

function inImagesEntry(pin: Pin, { file: name, line }: Location, workspace: Workspace): EditTarget {
  const file = workspace.open(name);
  const found = file.editable.fieldsAt(line).flatMap(({ document, path }) => {
    const steps = parseFieldPath(path);
    const entrySteps = steps.slice(0, steps.lastIndexOf('images') + 2);
    return steps.includes('images')
      ? { document, path: fieldPath('', ...entrySteps), value: valueAtSteps(document.value(), entrySteps) }
      : [];
  });
  const node = found.findLast(({ value }) => givesImage(value, pin.image));
  if (!node) throw new EditRefused(MADE_IN_RENDERING);
  if (typeof node.value === 'string')
    return targetAt(file, node, [{ op: 'set', path: '', value: `${node.value}@${pin.digest}` }]);
  if (valueAt(node.value, 'newTag') !== undefined)
    return targetAt(file, node, [{ op: 'set', path: 'digest', value: pin.digest, after: 'newTag' }]);
  if (valueAt(node.value, 'newName') === pin.image && partsOf(pin.image).tag)
    return targetAt(file, node, [{ op: 'suffix', path: 'newName', word: pin.image, suffix: `@${pin.digest}` }]);
  const edits = Object.entries(tagAndDigest(pin)).map(([path, value]): TextEdit => ({ op: 'set', path, value }));
  return targetAt(file, node, edits);
}

/** For an image whose own text cannot be edited, as in a remote base or one that --from does not name. */
function inNewEntry(pin: Pin, kustomization: string, neighbours: Entry[], workspace: Workspace): EditTarget {
  const file = workspace.open(kustomization);
  const node = file.editable.firstObject();
  const entries = valueAt(node.value, 'images');
  const path = fieldPath('images', Array.isArray(entries) ? entries.length : 0);
  return targetAt(file, node, [
    { op: 'set', path, value: { name: entryNameOf(pin, neighbours), ...tagAndDigest(pin) } },
  ]);
}

function inOwnText(pin: Pin, entry: Entry, origin: Origin, workspace: Workspace): EditTarget {
  const edit = { op: 'suffix', path: pin.path, word: pin.image, suffix: `@${pin.digest}` } as const;
  const location = locate(entry, pin.path) ?? origin;
  const writer = writerAt(origin, pin.path);
  if (writer === 'images') return inImagesEntry(pin, location, workspace);
  if (writer !== 'patch') return targetInObject(edit, entry, origin, workspace);

  // A JSON patch or one that stands inline has no object to follow a path through.
  const file = workspace.open(location.file);
  const [node, second] = file.editable.fieldsAt(location.line, pin.image);
  return node && !second
    ? targetAt(file, node, [{ ...edit, path: '' }])
    : targetInObject(edit, entry, origin, workspace);
}

interface Pinned {
  entry: Entry;
  origin: Origin;
  unit?: Unit;
  /** The entries of the same unit. */
  neighbours: Entry[];
}

export function targetOfPin(pin: Pin, { entry, origin, unit, neighbours }: Pinned, workspace: Workspace): EditTarget {
  try {
    return inOwnText(pin, entry, origin, workspace);
  } catch (error) {
    const files = unit?.kind === 'kustomization' ? KUSTOMIZATION_NAMES.map((name) => posix.join(unit.name, name)) : [];
    const kustomization = files.find((file) => existsSync(file));
    if (!(error instanceof EditRefused) || !kustomization || !CONTAINER_IMAGE.test(pin.path)) throw error;
    return inNewEntry(pin, kustomization, neighbours, workspace);
  }
}
