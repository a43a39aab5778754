// The images that an operator's packaging names: in a CRD's defaults, a CSV's annotations and a catalog.
import { CRD, type Crd } from '../../kubernetes/api/kinds.ts';
import type { KubeObject } from '../../kubernetes/api/objects.ts';
import { imagesInSetting, imagesInSpec } from '../../kubernetes/images/image-settings.ts';
import { examplesOf } from '../../kubernetes/olm/csv-examples.ts';
import type { Csv } from '../../kubernetes/olm/olm.ts';
import { isRecord, unique } from '../../support/collections.ts';
import { fieldPath, type PathStep, valueAt } from '../../support/field-path.ts';
import { catalog } from './catalogs.ts';
import { type ImageUse, imageUse } from '../images/images.ts';
import { defineView, type View } from '../view.ts';

const VERSION_FIELD = /(tag|version|digest)$/i;

const imagesInResource = (resource: unknown): string[] =>
  isRecord(resource) ? unique(imagesInSpec(resource as unknown as KubeObject).map(({ text }) => text)) : [];

/** `siblings` are the fields beside it. A bare repository gets its tag from one of them, and a bare word is no image. */
function imagesInDefault(name: string, value: unknown, siblings: string[]): string[] {
  if (typeof value !== 'string') return imagesInResource({ spec: { defaults: { [name]: value } } });
  const isWhole = (text: string): boolean =>
    /[:@]/.test(text) || (text.includes('/') && !siblings.some((sibling) => VERSION_FIELD.test(sibling)));
  return imagesInSetting(name, value).filter(isWhole);
}

function defaultImagesOf(subject: Crd): ImageUse[] {
  const uses: ImageUse[] = [];
  function visit(schema: unknown, steps: PathStep[], names: string[], siblings: string[]): void {
    if (!isRecord(schema)) return;
    for (const text of schema.default ? imagesInDefault(names.at(-1) ?? '', schema.default, siblings) : []) {
      const source = `the default of ${names.join('.')}`;
      uses.push(imageUse(text, { subject, path: fieldPath('', ...steps, 'default'), fields: { source: [source] } }));
    }
    const properties = isRecord(schema.properties) ? schema.properties : {};
    const keys = Object.keys(properties);
    for (const key of keys) visit(properties[key], [...steps, 'properties', key], [...names, key], keys);
    for (const key of ['items', 'additionalProperties']) visit(schema[key], [...steps, key], names, []);
  }
  for (const [index, version] of (subject.spec.versions ?? []).entries())
    visit(
      valueAt(version, 'schema', 'openAPIV3Schema'),
      ['spec', 'versions', index, 'schema', 'openAPIV3Schema'],
      [],
      [],
    );
  return uses;
}

/** What users copy from a CSV's page: its examples, and the image that it gives as its own. */
export function annotatedImagesOf(subject: Csv): ImageUse[] {
  const { annotation, items } = examplesOf(subject);
  const own = subject.metadata.annotations?.containerImage?.trim();
  const useIn = (source: string, text: string): ImageUse =>
    imageUse(text, {
      subject,
      path: fieldPath('metadata.annotations', source),
      key: text.replace(/(:[^/@]*)?(@.*)?$/, ''),
      fields: { source: [source] },
    });
  return [
    ...(own ? [useIn('containerImage', own)] : []),
    ...unique(items.flatMap(imagesInResource)).map((text) => useIn(annotation, text)),
  ];
}

const useAt = (subject: KubeObject, path: string, text: string, source: string, key?: string): ImageUse[] =>
  text ? [imageUse(text, { subject, path, key, fields: { source: [source] } })] : [];

/** It reads no CRD from a cluster: a snapshot of one holds no defaults. */
export const packagedImages: View<ImageUse[]> = defineView({
  uses: { catalog },
  compute: ({ catalog }, { store, scope }) => [
    // -n chooses where a bundle goes, and its CRDs go with it.
    ...store
      .ofType(CRD)
      .filter((crd) => scope.includes(crd) || (store.entryOf(crd).unit !== undefined && scope.selects(crd)))
      .flatMap(defaultImagesOf),
    ...catalog.bundles.flatMap(({ subject, value: { image, relatedImages } }) => [
      ...useAt(subject, 'image', image, "the bundle's image field"),
      ...relatedImages.flatMap(({ name, image }, index) =>
        useAt(subject, `relatedImages[${index}].image`, image, 'relatedImages', name),
      ),
    ]),
  ],
});
