// Tells which env variables, flags and custom resource fields name an image. Nothing marks them, so this goes by convention.
import { hasFields, isRecord, remembered, unique } from '../../support/collections.ts';
import { fieldPath, type PathStep } from '../../support/field-path.ts';
import { LIMITS } from '../../support/limits.ts';
import { wordsOf } from '../../support/text.ts';
import type { KubeObject } from '../api/objects.ts';
import { searchFields } from '../pods/search.ts';
import { parseImage, PLACEHOLDER } from './image-reference.ts';

const ABOUT_AN_IMAGE = / (?:secrets?|policy|tag|version|digest|registry|repo|repository|prefix)$/;

/** AGENT_IMAGE, --sidecar-image and AGENT_IMG. */
export const endsInImage = (name: string): boolean =>
  /im(?:age|g)/i.test(name) && /\b(?:image|img)$/.test(wordsOf(name));

/** So does RELATED_IMAGE_AGENT. IMAGE_TAG and --image-pull-policy do not. */
export const promisesImage = remembered((name): boolean => {
  if (endsInImage(name)) return true;
  const words = /image/i.test(name) ? wordsOf(name) : '';
  return words.startsWith('related image ') && !ABOUT_AN_IMAGE.test(words);
});

const NO_IMAGE = [
  /^(?:|true|false|yes|no|on|off|none|null|auto|always|never|default|enabled|disabled)$/i,
  // A number, version, bare digest, duration or quantity.
  /^v?[\d.]+$|^sha256:|^(?:\d[\d.]*[a-z%]{1,2})+$/i,
  // A file or a URL. ko:// is a placeholder for an image that was never built.
  /^\.{0,2}\/|^data:image|^(?!ko:)[a-z][a-z0-9]*:\/\/|\.(?:png|jpe?g|gif|svg|webp|ico|iso|img|qcow2|tar)$/i,
];

/** A well-formed reference, or what was plainly meant as one. */
const couldBeImage = (text: string): boolean =>
  !NO_IMAGE.some((pattern) => pattern.test(text)) &&
  (parseImage(text).fault === undefined || /[/:@]/.test(text) || PLACEHOLDER.test(text));

/** With a path and a tag or digest it is no host and port, Secret's name or bare repository. */
export function isPlainlyImage(text: string): boolean {
  if (!text.includes('/')) return false;
  const parsed = parseImage(text);
  return parsed.fault === undefined && Boolean(parsed.tag ?? parsed.digest);
}

/** "quay.io/team" for quay.io/team/app:1. */
function publisherOf(image: string): string | undefined {
  const parsed = parseImage(image);
  if (parsed.fault !== undefined || !parsed.repository.includes('/')) return undefined;
  return `${parsed.registry}/${parsed.repository.split('/')[0]}`;
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A key such as `image` speaks for its own value. Other values are read as if they stood under the name around them. */
function imagesInJson(name: string, value: unknown, ownImage: string, depth = 0): string[] {
  if (typeof value === 'string') return imagesInSetting(name, value, ownImage);
  if (!hasFields(value) || depth > LIMITS.nesting) return [];
  const spread = isRecord(value.image) && imageIn(value);
  return Object.entries(value).flatMap(([key, inner]) => {
    if (key === 'image' && spread) return spread;
    // Under AGENT_IMAGE, a map's `name` or `version` is no image.
    const around = promisesImage(name) ? 'images' : name;
    return imagesInJson(/im(?:age|g)/i.test(key) ? key : around, inner, ownImage, depth + 1);
  });
}

/** The images in the value of an env variable or flag, of a container that itself runs `ownImage`. */
export function imagesInSetting(name: string, value: string, ownImage = ''): string[] {
  const parsed = /^\s*[{[]\s*["{[]/.test(value) ? jsonIn(value) : undefined;
  if (parsed) return unique(imagesInJson(name, parsed, ownImage));
  const text = value.trim().replace(/^(?:docker|oci):\/\//, '');
  const isPromised = promisesImage(name);
  const isOneValue = !/[\s,;=]/.test(text) || PLACEHOLDER.test(text);
  if (isPromised && isOneValue) return couldBeImage(text) ? [text] : [];
  if (!text.includes('/')) return [];
  // DRIVER_IMAGE_580, or a list such as KAFKA_IMAGES.
  if (isPromised || /\b(?:image|img)s?\b/.test(wordsOf(name))) return text.split(/[\s,;=]+/).filter(isPlainlyImage);
  // Under any other name, such as --config-reloader, only an image of the container's own publisher is beyond doubt.
  const publisher = isPlainlyImage(text) && publisherOf(text);
  return publisher && publisher === publisherOf(ownImage) ? [text] : [];
}

/** The `image` field of a map. Some kinds spread it over `registry`, `repository`, `tag`, `version` and `digest`. */
function imageIn(spec: Record<string, unknown>): string | undefined {
  const parts = isRecord(spec.image) ? spec.image : spec;
  const part = (key: string): string => (['string', 'number'].includes(typeof parts[key]) ? String(parts[key]) : '');
  if (parts === spec ? !part('image') : !part('repository')) return undefined;

  const prefixes = part('image').includes('/') ? [] : [part('registry'), part('repository')];
  const name = [...prefixes.filter((prefix) => !prefix.includes('://')), part('image') || part('name')]
    .filter(Boolean)
    .join('/');
  const parsed = parseImage(name);
  if (!couldBeImage(name)) return undefined;
  if (parsed.fault !== undefined || parsed.digest) return name;

  const version = parsed.tag ? '' : part('tag') || part('version');
  const [tag, digest] = version.startsWith('sha256:') ? ['', version] : [version, part('digest')];
  const whole = `${name}${tag && `:${tag}`}${digest && `@${digest}`}`;
  return parseImage(whole).fault === undefined ? whole : name;
}

/** imageName, backupImage and images. lastTriggeredImage is a record. */
const isImageField = remembered(
  (name): boolean =>
    !/^image$|^last/.test(name) &&
    /im(?:age|g)/i.test(name) &&
    /\b(?:image|img)s?(?: (?:name|ref|reference|url|uri)s?)?$/.test(wordsOf(name)),
);

/** Such a field as often holds a file or a machine's disk, which has no tag, digest or registry host. */
function isSpeltOut(text: unknown): text is string {
  if (typeof text !== 'string' || !couldBeImage(text)) return false;
  const parsed = parseImage(text);
  return parsed.fault === undefined && (Boolean(parsed.tag ?? parsed.digest) || /^[^/]*[.:][^/]*\//.test(text));
}

/** Each with the steps from the map to it. */
function imagesInOtherFields(map: Record<string, unknown>): [text: string, ...steps: PathStep[]][] {
  return Object.keys(map)
    .filter(isImageField)
    .flatMap((name): [string, ...PathStep[]][] => {
      const value = map[name];
      if (isSpeltOut(value)) {
        const isPinnedBeside = Object.values(map).some(
          (other) => typeof other === 'string' && /^(?:[\w.-]+@)?sha256:/.test(other),
        );
        return isPinnedBeside && !/[:@][^/]*$/.test(value) ? [] : [[value, name]];
      }
      // In a list or a map of images, a bare repository is a pattern or a part.
      const items = Array.isArray(value) ? [...value.entries()] : isRecord(value) ? Object.entries(value) : [];
      return items.flatMap(([step, text]) =>
        name.endsWith('s') &&
        isSpeltOut(text) &&
        isPlainlyImage(text) &&
        step !== 'image' &&
        !isImageField(String(step))
          ? [[text, name, step]]
          : [],
      );
    });
}

/** A custom resource's `spec.image`, and the fields further down, such as `spec.exporter.image` or `backupImage`. */
export function imagesInSpec(object: KubeObject): { path: string; text: string }[] {
  const found: { path: string; text: string }[] = [];
  // Further down, the field as often holds a policy's pattern, a template or the name of a machine's disk.
  const isBeyondDoubt = (text: string, written: unknown): boolean =>
    parseImage(text).fault === undefined && (text.includes('/') || (text === written && /[:@]/.test(text)));
  searchFields(object, (map, steps) => {
    if (steps[0] !== 'spec') return undefined;
    for (const [text, ...below] of imagesInOtherFields(map))
      found.push({ path: fieldPath('', ...steps, ...below), text });
    const text = map.image ? imageIn(map) : undefined;
    if (text && (steps.length === 1 || isBeyondDoubt(text, map.image)))
      found.push({ path: fieldPath('', ...steps, 'image'), text });
    return undefined;
  });
  return found;
}
