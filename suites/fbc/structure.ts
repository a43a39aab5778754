import { compliant, defineCheck, faultsOr, nonCompliant, type Result } from '../../lib/check/check.ts';
import { parseImage } from '../../lib/kubernetes/images/image-reference.ts';
import { dnsLabelFault } from '../../lib/kubernetes/labels/label-syntax.ts';
import type { BundleBlob, ChannelBlob, DeprecationsBlob, PackageBlob } from '../../lib/kubernetes/olm/catalog.ts';
import { isRelease, parseVersion } from '../../lib/kubernetes/olm/version.ts';
import { groupBy, isRecord } from '../../lib/support/collections.ts';
import { valueAt } from '../../lib/support/field-path.ts';
import { repeatsIn } from '../../lib/support/repeats.ts';
import { listed, quoted } from '../../lib/support/text.ts';
import { type OperatorCatalog, catalog } from '../../lib/views/operators/catalogs.ts';
import type { Typed } from '../../lib/views/operators/typed.ts';
import { catalogWith } from './examples.ts';

type BlobFault = [path: string, reason: string, key?: string];

/** What the catalog holds of one package. */
interface CatalogPackage {
  channels: Set<string>;
  bundles: Set<string>;
  /** The bundles that its channels name. */
  entries: Set<string>;
}

const packagePropertiesOf = ({ properties }: BundleBlob): { path: string; value: unknown }[] =>
  properties.flatMap(({ type, value }, index) =>
    type === 'olm.package' ? { path: `properties[${index}].value`, value } : [],
  );

function versionOf(blob: BundleBlob): string {
  const value = packagePropertiesOf(blob)[0]?.value;
  return [valueAt(value, 'version'), valueAt(value, 'release')]
    .filter((part) => typeof part === 'string' && part)
    .join('-');
}

function* packageFaults({ name, defaultChannel }: PackageBlob, { channels }: CatalogPackage): Generator<BlobFault> {
  const fault = dnsLabelFault(name);
  if (fault) yield ['name', `The package's name ${quoted(name)} ${fault}.`];
  if (channels.size === 0) yield ['defaultChannel', 'The package has no channel. Add an olm.channel for it.'];
  else if (!channels.has(defaultChannel))
    yield [
      'defaultChannel',
      `defaultChannel is ${defaultChannel ? quoted(defaultChannel) : 'not set'}, but must be ${listed([...channels], 'or')}.`,
    ];
}

function* channelFaults({ name, entries }: ChannelBlob, { bundles }: CatalogPackage): Generator<BlobFault> {
  if (!name) yield ['name', 'The channel has no name.'];
  if (entries.length === 0) yield ['entries', 'The channel has no entry. Add one, or remove the channel.'];
  const repeats = new Set(repeatsIn(entries, ({ name }) => name));
  for (const [index, entry] of entries.entries()) {
    const path = `entries[${index}].name`;
    if (repeats.has(entry)) yield [path, `The channel lists ${entry.name} twice.`, entry.name];
    else if (!bundles.has(entry.name))
      yield [
        path,
        `The package has no bundle ${quoted(entry.name)}. Add its olm.bundle, or remove the entry.`,
        entry.name,
      ];
  }
}

function* packagePropertyFaults(blob: BundleBlob): Generator<BlobFault> {
  const [property, ...more] = packagePropertiesOf(blob);
  if (!property || more.length > 0)
    return yield [
      'properties',
      `The bundle has ${property ? more.length + 1 : 'no'} properties of the type olm.package, but must have one.`,
    ];
  const { packageName, version, release = '' } = isRecord(property.value) ? property.value : {};
  const wrong = (field: string, value: unknown, wanted: string): BlobFault => [
    `${property.path}.${field}`,
    `The ${field} of its olm.package property is ${JSON.stringify(value) ?? 'not set'}, but must be ${wanted}.`,
  ];
  if (packageName !== blob.package) yield wrong('packageName', packageName, quoted(blob.package));
  if (!parseVersion(version)) return yield wrong('version', version, 'a semantic version without a "v", such as 1.2.0');
  if (release === '') return;
  if (typeof release !== 'string' || !isRelease(release))
    return yield wrong('release', release, 'text such as "2" or "1.rc"');
  if (String(version).includes('+'))
    yield wrong('version', version, 'without build metadata, since there is a release');
  const name = `${blob.package}-v${versionOf(blob)}`;
  if (blob.name !== name) yield ['name', `With a release, the bundle must be named ${name}.`, 'release'];
}

function* bundleFaults(blob: BundleBlob, { entries }: CatalogPackage): Generator<BlobFault> {
  const { name, image, relatedImages, properties } = blob;
  if (!entries.has(name)) yield ['name', `No channel has an entry for ${quoted(name)}. Add one, or remove the bundle.`];
  if (!image && !properties.some(({ type }) => type === 'olm.bundle.object'))
    yield ['image', 'The bundle has no image.'];
  const images = [
    ['image', image],
    ...relatedImages.map(({ image }, index) => [`relatedImages[${index}].image`, image]),
  ];
  for (const [path = '', text] of images) {
    const fault = text && parseImage(text).fault;
    if (fault) yield [path, `The image ${quoted(text)} is malformed: ${fault}.`, text];
  }
  yield* packagePropertyFaults(blob);
}

function* deprecationFaults(
  { entries }: DeprecationsBlob,
  { channels, bundles }: CatalogPackage,
): Generator<BlobFault> {
  const namesOf = new Map([
    ['olm.package', new Set([''])],
    ['olm.channel', channels],
    ['olm.bundle', bundles],
  ]);
  const repeats = new Set(repeatsIn(entries, ({ reference }) => `${reference.schema} ${reference.name}`));
  for (const [index, entry] of entries.entries()) {
    const { schema, name } = entry.reference;
    const at = (field: string, reason: string): BlobFault => [
      `entries[${index}].${field}`,
      reason,
      `${schema} ${name}`,
    ];
    const names = namesOf.get(schema);
    if (!names)
      yield at(
        'reference.schema',
        `The schema is ${quoted(schema)}, but must be ${listed([...namesOf.keys()], 'or')}.`,
      );
    else if (repeats.has(entry)) yield at('reference', 'An earlier entry has the same reference.');
    else if (!names.has(name))
      yield at(
        'reference.name',
        schema === 'olm.package'
          ? 'A reference to the package has no name.'
          : `The package has no ${schema} ${quoted(name)}.`,
      );
    if (!entry.message) yield at('message', 'The deprecation has no message.');
  }
}

function packagesIn({ packages, channels, bundles }: OperatorCatalog): Map<string, CatalogPackage> {
  const channelsOf = groupBy(
    channels.map(({ value }) => value),
    (blob) => blob.package,
  );
  const bundlesOf = groupBy(
    bundles.map(({ value }) => value),
    (blob) => blob.package,
  );
  const namesOf = (items: { name: string }[] = []): Set<string> => new Set(items.map(({ name }) => name));
  return new Map(
    packages.map(({ value: { name } }) => [
      name,
      {
        channels: namesOf(channelsOf.get(name)),
        bundles: namesOf(bundlesOf.get(name)),
        entries: namesOf(channelsOf.get(name)?.flatMap(({ entries }) => entries)),
      },
    ]),
  );
}

/** Judges the blobs of one schema, each within its package. */
function judge<Blob extends { name?: string; package?: string }>(
  blobs: Typed<Blob>[],
  packages: Map<string, CatalogPackage>,
  faultsOf: (blob: Blob, owner: CatalogPackage) => Iterable<BlobFault>,
): Result[] {
  const repeats = new Set(repeatsIn(blobs, ({ subject, value }) => `${value.package}/${subject.metadata.name}`));
  return blobs.flatMap((blob) => {
    const { subject, value } = blob;
    const packageName = (subject.kind === 'olm.package' ? value.name : value.package) ?? '';
    const owner = packages.get(packageName);
    const faults = blob.faults.map(({ path, message }): BlobFault => [path, `${path} ${message}.`, 'type']);
    if (repeats.has(blob)) faults.push(['name', `The catalog has this ${subject.kind} twice. Remove one.`, 'twice']);
    if (owner) faults.push(...faultsOf(value, owner));
    else
      faults.push(['package', `The catalog has no olm.package ${quoted(packageName)}. Add it, or correct the name.`]);
    return faultsOr(
      faults.map(([path, reason, key]) => nonCompliant({ subject, path, key }, reason)),
      compliant(subject, 'It is complete, and refers only to what the catalog has.'),
    );
  });
}

export const structure = defineCheck({
  id: 'fbc-structure',
  suite: 'fbc',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    "The packages, channels, bundles and deprecations of a file-based catalog are complete and unique, and refer only to what exists. A package's default channel exists, every entry has its bundle and every bundle a channel, and each bundle has a valid image and a version of its own.",
  rationale: '`opm validate` refuses such a catalog, and `opm serve` does not start on it.',
  remediation: 'Edit the field that the finding names. If the catalog is rendered from a template, edit the template.',
  examples: { failing: catalogWith({ defaultChannel: 'fast' }), passing: catalogWith() },
  inputs: { catalog },
  skipReason: 'The input holds no file-based catalog.',
  *run({ catalog }) {
    for (const blob of catalog.broken) yield nonCompliant(blob, `A document of ${blob.metadata.name} ${blob.fault}.`);
    const packages = packagesIn(catalog);
    const firstOfVersion = new Map(
      catalog.bundles.toReversed().map(({ value }) => [`${value.package} ${versionOf(value)}`, value.name]),
    );
    yield* judge(catalog.packages, packages, packageFaults);
    yield* judge(catalog.channels, packages, channelFaults);
    yield* judge(catalog.deprecations, packages, deprecationFaults);
    yield* judge(catalog.bundles, packages, function* (blob, owner) {
      yield* bundleFaults(blob, owner);
      const [version, path] = [versionOf(blob), packagePropertiesOf(blob)[0]?.path];
      const first = firstOfVersion.get(`${blob.package} ${version}`);
      if (version && first !== blob.name)
        yield [`${path}.version`, `The bundle ${first} has the version ${version} too.`, 'twice'];
    });
  },
});
