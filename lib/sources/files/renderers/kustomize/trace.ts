// Finds each field of a rendered object in the resource, the patch or the entry of `images` that wrote it.
import { type LineTree, subtreeAt } from '../../../../parse/line-tree.ts';
import type { FieldOrigin } from '../../../../snapshot/origin.ts';
import { hasFields, isRecord } from '../../../../support/collections.ts';
import { fieldPath, type PathStep } from '../../../../support/field-path.ts';
import type { LayerChange, ImageRule, WrittenField } from './changes.ts';

// What tells the items of a list apart when patches are merged, in the order of preference.
const MERGE_KEYS = ['mountPath', 'containerPort', 'port', 'name', 'ip', 'topologyKey'];
// A patch repeats these to say what it changes.
const IDENTITY_KEYS = new Set<PathStep | undefined>(['apiVersion', 'kind', ...MERGE_KEYS]);
// A snapshot holds nothing of these.
const DATA_KEYS = new Set<PathStep>(['data', 'stringData', 'binaryData']);

const isWritten = (change: LayerChange): change is WrittenField => 'value' in change;

const originAt = ({ file, lines, writer }: WrittenField): FieldOrigin => ({ file, line: lines.line, writer });

/** Where an item of the rendered list stands in a list that was written. A merge moves items. */
function indexIn(written: unknown[], rendered: unknown[], index: number): number {
  const item = rendered[index];
  const key = isRecord(item) ? MERGE_KEYS.find((name) => name in item) : undefined;
  const identity = (value: unknown): unknown => (key && isRecord(value) ? value[key] : JSON.stringify(value));
  const wanted = identity(item);
  if (identity(written[index]) === wanted) return index;
  const found = written.findIndex((other) => identity(other) === wanted);
  const isRenamed = !key || String(identity(written[index])).includes('${');
  return found < 0 && isRenamed && written.length === rendered.length ? index : found;
}

function childOf(parent: WrittenField | undefined, rendered: object, step: PathStep): WrittenField | undefined {
  if (!parent || !hasFields(parent.value)) return undefined;
  const { value, lines } = parent;
  const key = Array.isArray(value) && Array.isArray(rendered) ? indexIn(value, rendered, Number(step)) : step;
  const child: unknown = Object.hasOwn(value, key) ? (value as Record<PathStep, unknown>)[key] : undefined;
  return child === undefined ? undefined : { ...parent, value: child, lines: subtreeAt(lines, [key]) };
}

/** As in kustomize, the name of an entry may itself have a tag, and then only that tag matches. */
const isMatch = (image: string, { image: name }: ImageRule): boolean =>
  image.startsWith(name) && /^(:[^:/@]*)?(@.*)?$/.test(image.slice(name.length));

function rewritten(image: string, { newName, newTag }: ImageRule): string {
  const [, name = image, tag = ''] = /^(.*?)(:[^:/@]*)?(@.*)?$/.exec(image) ?? [];
  return (newName ?? name) + (newTag === undefined ? tag : `:${newTag}`);
}

/** The entry of `images` that had the last word on an image, unless a patch came after it. */
function imageRuleAmong(changes: LayerChange[]): FieldOrigin | undefined {
  let image = '';
  let origin: FieldOrigin | undefined;
  for (const change of changes) {
    if (isWritten(change)) [image, origin] = [String(change.value), undefined];
    else if (isMatch(image, change))
      [image, origin] = [rewritten(image, change), { ...change.location, writer: 'images' }];
  }
  return origin;
}

/** `document` is the resource, and `changes` is what its layers do to it. */
export function traceFields(
  object: object,
  document: WrittenField,
  changes: LayerChange[],
): { lines: LineTree; changed: Record<string, FieldOrigin> } {
  const changed: Record<string, FieldOrigin> = {};

  function visit(
    value: unknown,
    steps: PathStep[],
    own: WrittenField | undefined,
    others: LayerChange[],
    above: FieldOrigin,
  ): LineTree | undefined {
    const step = steps.at(-1);
    const all = own ? [own, ...others] : others;
    const texts = all.filter(isWritten);
    const equal = hasFields(value) ? texts : texts.filter((text) => text.value === value);
    const text = hasFields(value) || IDENTITY_KEYS.has(step) ? equal[0] : equal.at(-1);
    const nearest = IDENTITY_KEYS.has(step) ? texts[0] : texts.at(-1);
    const rule = step === 'image' && !hasFields(value) ? imageRuleAmong(all) : undefined;
    const origin =
      rule ?? (text ? originAt(text) : { ...(nearest ? originAt(nearest) : above), writer: 'unknown' as const });
    if (rule || !text || text !== own) changed[fieldPath('', ...steps)] = origin;
    if (!hasFields(value) || (steps.length === 1 && DATA_KEYS.has(step ?? ''))) return own && { line: own.lines.line };

    const children = new Map<string, LineTree>();
    for (const [key, child] of Object.entries(value)) {
      const next = Array.isArray(value) ? Number(key) : key;
      const below = others.flatMap((change): LayerChange | [] =>
        isWritten(change) ? (childOf(change, value, next) ?? []) : change,
      );
      const lines = visit(child, [...steps, next], childOf(own, value, next), below, origin);
      if (lines) children.set(key, lines);
    }
    return own && { line: own.lines.line, children };
  }

  return { lines: visit(object, [], document, changes, originAt(document)) ?? document.lines, changed };
}
