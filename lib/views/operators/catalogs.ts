// The blobs of a file-based catalog. A run sees one catalog at a time.
import type { KubeObject } from '../../kubernetes/api/objects.ts';
import type { Shape } from '../../kubernetes/api/shapes.ts';
import {
  type BlobSchema,
  BROKEN_BLOB,
  type BrokenBlob,
  type BundleBlob,
  CATALOG_GROUP,
  type ChannelBlob,
  type DeprecationsBlob,
  type PackageBlob,
} from '../../kubernetes/olm/catalog.ts';
import { defineView, type View } from '../view.ts';
import { PROPERTIES, type Typed, typed } from './typed.ts';

export interface OperatorCatalog {
  packages: Typed<PackageBlob>[];
  channels: Typed<ChannelBlob>[];
  bundles: Typed<BundleBlob>[];
  deprecations: Typed<DeprecationsBlob>[];
  broken: BrokenBlob[];
}

const SHAPES: Record<BlobSchema, Shape> = {
  'olm.package': { 'name!': 'string', 'defaultChannel!': 'string' },
  'olm.channel': {
    'name!': 'string',
    'package!': 'string',
    'entries!': [{ 'name!': 'string', replaces: 'string', skips: ['string'], skipRange: 'string' }],
  },
  'olm.bundle': {
    'name!': 'string',
    'package!': 'string',
    'image!': 'string',
    'relatedImages!': [{ name: 'string', 'image!': 'string' }],
    'properties!': PROPERTIES,
  },
  'olm.deprecations': {
    'package!': 'string',
    'entries!': [{ 'reference!': { 'schema!': 'string', 'name!': 'string' }, 'message!': 'string' }],
  },
};

export const catalog: View<OperatorCatalog> = defineView({
  compute(_, { store }) {
    const blobs = <Value>(kind: BlobSchema): Typed<Value>[] =>
      store.facts<KubeObject>({ group: CATALOG_GROUP, kind }).map((blob) => typed(blob, SHAPES[kind]));
    return {
      packages: blobs<PackageBlob>('olm.package'),
      channels: blobs<ChannelBlob>('olm.channel'),
      bundles: blobs<BundleBlob>('olm.bundle'),
      deprecations: blobs<DeprecationsBlob>('olm.deprecations'),
      broken: store.facts<BrokenBlob>({ group: CATALOG_GROUP, kind: BROKEN_BLOB }),
    };
  },
});
