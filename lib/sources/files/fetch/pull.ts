// One layer of an artifact in a registry.
import { DIGEST } from '../../../kubernetes/images/image-reference.ts';
import { compilePattern } from '../../../support/patterns.ts';
import { quoted } from '../../../support/text.ts';
import { RequestError } from '../../cluster/request-error.ts';
import { type OciManifest, parseManifest, digestOf, type Repository } from '../../registry/repository.ts';
import type { Client } from './client.ts';
import type { Download } from './fetcher.ts';
import { highestTag, isExactVersion } from './versions.ts';

const CHART_LAYERS = ['application/vnd.cncf.helm.chart.content.v1.tar+gzip', 'application/tar+gzip'];

/** The first of `digest`, `semver` and `tag` decides. Without any, it is the tag "latest". */
export interface RemoteArtifact {
  /** oci://HOST/REPOSITORY */
  url: string;
  digest?: string;
  semver?: string;
  semverFilter?: string;
  tag?: string;
  /** Of the layer to take, in place of the first. */
  mediaType?: string;
  /** The registry speaks plain HTTP. */
  insecure?: boolean;
}

function filterOf(pattern = ''): (tag: string) => boolean {
  try {
    const filter = pattern ? compilePattern(pattern) : undefined;
    return (tag) => filter?.test(tag) ?? true;
  } catch {
    throw new RequestError(`the semverFilter ${quoted(pattern)} is no regular expression`);
  }
}

async function tagOf(
  { url, semver, semverFilter, tag }: RemoteArtifact,
  repository: Repository,
  client: Client,
): Promise<string> {
  if (!semver) return tag || 'latest';
  const tags = (await client.once(`tags ${url}`, () => repository.tags())).filter(filterOf(semverFilter));
  // A tag cannot hold a "+", so Helm writes "_".
  const highest = highestTag(
    tags.map((each) => each.replaceAll('_', '+')),
    semver,
  );
  if (highest) return highest;
  throw new RequestError(`it has no version that fits ${semver}`);
}

async function manifestAt(reference: string, repository: Repository): Promise<OciManifest> {
  if (!DIGEST.test(reference) && !/^\w[\w.-]{0,127}$/.test(reference))
    throw new RequestError(`${quoted(reference)} is no tag or digest`);
  return (await repository.manifest(reference)) ?? Promise.reject(new RequestError(`it has no ${reference}`));
}

export async function pull(artifact: RemoteArtifact, as: 'chart' | 'files', client: Client): Promise<Download> {
  const { url, digest, semver, mediaType, insecure } = artifact;
  const { cache } = client;
  const repository = client.repository(url, insecure);
  const version = digest ? undefined : await tagOf(artifact, repository, client);
  const reference = digest || (version ?? '').replaceAll('+', '_');
  // Only a chart's version is taken to stay what it is. Any other tag may move.
  const name =
    digest || (as === 'chart' && isExactVersion(version)) ? `${url} ${reference} ${Boolean(insecure)}` : undefined;
  const kept = name && !semver ? cache.named(name) : undefined;
  const isKept = kept && (!digest || digestOf(kept) === digest);
  const manifest = isKept ? parseManifest(kept, digestOf(kept)) : await manifestAt(reference, repository);

  const withType = (types: unknown[]): OciManifest['layers'] =>
    manifest.layers.filter((each) => types.includes(each.mediaType));
  const [layer] = mediaType
    ? withType([mediaType])
    : [...(as === 'chart' ? withType(CHART_LAYERS) : []), ...manifest.layers];
  if (!layer) throw new RequestError(`it has no layer${mediaType ? ` of the type ${mediaType}` : ''}`);
  const keptArchive = cache.blob(layer.digest);
  const archive = keptArchive ?? (await repository.blob(layer.digest));
  const folder = await client.unpacked(archive, as);
  if (!keptArchive) cache.keepBlob(archive, layer.digest);
  if (name && !isKept) cache.keepNamed(name, manifest.bytes);
  return { folder, version, digest: manifest.digest };
}
