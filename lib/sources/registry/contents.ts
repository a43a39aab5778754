// What an image's manifests and configs say. No layer is ever fetched.
import type { Platform } from '../../kubernetes/images/platforms.ts';
import { type Build, IMAGE_LABELS } from '../../snapshot/registry-answers.ts';
import { valueAt } from '../../support/field-path.ts';
import { shortened } from '../../support/text.ts';
import { parseObject, RequestError } from '../cluster/request-error.ts';
import type { Descriptor, OciManifest, Repository } from './repository.ts';

const MOST_MEMBERS = 200;
const LONGEST_TEXT = 1000;

const textAt = (value: unknown, ...keys: string[]): string | undefined => {
  const found = valueAt(value, ...keys);
  return typeof found === 'string' && found !== '' ? shortened(found, LONGEST_TEXT) : undefined;
};

const platformIn = (value: unknown): Platform => ({
  os: textAt(value, 'os'),
  architecture: textAt(value, 'architecture'),
  variant: textAt(value, 'variant'),
});

/** Build attestations stand in an index as the platform unknown/unknown. */
const isRunnable = ({ os }: Platform): boolean => os !== 'unknown';

const isIndex = ({ mediaType }: Descriptor): boolean => /\.(index|list)\./.test(String(mediaType));

async function memberOf(repository: Repository, { digest }: Descriptor): Promise<OciManifest> {
  const manifest = await repository.manifest(digest);
  if (manifest) return manifest;
  throw new RequestError(`it lacks ${digest}, which the image's index lists`);
}

/** What an index lists, with the members of any index in it. A lone manifest is its own member. */
export async function membersOf(repository: Repository, { digest, manifests }: OciManifest): Promise<Descriptor[]> {
  const members = [...(manifests ?? [{ digest }])];
  for (const member of members) {
    if (members.length > MOST_MEMBERS) throw new RequestError(`its index lists more than ${MOST_MEMBERS} manifests`);
    if (isIndex(member)) members.push(...((await memberOf(repository, member)).manifests ?? []));
  }
  return members;
}

const imagesIn = async (repository: Repository, manifest: OciManifest): Promise<Descriptor[]> =>
  (await membersOf(repository, manifest)).filter(
    (member) => !isIndex(member) && isRunnable(platformIn(member.platform)),
  );

async function buildOf(repository: Repository, member: Descriptor): Promise<Build> {
  const { config, layers } = await memberOf(repository, member);
  const settings = config && parseObject((await repository.blob(config.digest)).toString());
  if (!settings) throw new RequestError(`the config of ${member.digest} is not JSON`);
  const labels = IMAGE_LABELS.map((name) => [name, textAt(settings, 'config', 'Labels', name)]);
  return {
    platform: platformIn(member.platform ?? settings),
    user: textAt(settings, 'config', 'User') ?? '',
    layers: layers.length,
    labels: Object.fromEntries(labels.filter(([, value]) => value)) as Build['labels'],
  };
}

export const buildsOf = async (repository: Repository, manifest: OciManifest): Promise<Build[]> =>
  Promise.all((await imagesIn(repository, manifest)).map((member) => buildOf(repository, member)));

/** An index names the platforms itself, which saves two requests for each. */
export const platformsOf = async (repository: Repository, manifest: OciManifest): Promise<Platform[]> =>
  Promise.all(
    (await imagesIn(repository, manifest)).map(async (member) =>
      member.platform ? platformIn(member.platform) : (await buildOf(repository, member)).platform,
    ),
  );
