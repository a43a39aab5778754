// Answers questions about images, each at its registry or mirror. It remembers, so no reference is asked for twice.
import type { KeyObject } from 'node:crypto';
import type { Config } from '../../config/config.ts';
import { fullNameOf, liesUnder, prefixOf } from '../../kubernetes/images/image-names.ts';
import { type ImageReference, parseImage } from '../../kubernetes/images/image-reference.ts';
import type { Answer, Question, Topic, Topics } from '../../snapshot/registry-answers.ts';
import { getOrCreate } from '../../support/collections.ts';
import { RequestError } from '../cluster/request-error.ts';
import { buildsOf, membersOf, platformsOf } from './contents.ts';
import { Endpoint } from './endpoint.ts';
import { Logins } from './logins.ts';
import { type OciManifest, Repository } from './repository.ts';
import { readPublicKey, signatureOf } from './signatures.ts';
import { Transport, urlOfRegistry } from './transport.ts';

const REQUEST_TIMEOUT = 30_000;

/** An image that its registry has. */
interface Resolved {
  repository: Repository;
  image: ImageReference;
  digest: string;
  manifest(): Promise<OciManifest>;
  key(): KeyObject;
}

const READERS: { [About in Topic]: (resolved: Resolved) => Promise<Topics[About]> } = {
  digest: async ({ digest }) => ({ digest }),
  tag: async ({ repository, image, digest, manifest }) => ({
    digest,
    holdsPinned:
      digest === image.digest ||
      (await membersOf(repository, await manifest())).some((member) => member.digest === image.digest),
  }),
  platforms: async ({ repository, manifest }) => ({ platforms: await platformsOf(repository, await manifest()) }),
  builds: async ({ repository, manifest }) => ({ builds: await buildsOf(repository, await manifest()) }),
  signature: ({ repository, digest, key }) => signatureOf(repository, digest, key()),
};

/** The image's name at the mirror with the longest `from` that covers it. */
export function mirrored(image: ImageReference, mirrors: Config['images']['mirrors']): ImageReference {
  const [mirror] = mirrors
    .filter(({ from }) => liesUnder(image, from))
    .sort((a, b) => prefixOf(b.from).length - prefixOf(a.from).length);
  if (!mirror) return image;
  const name = `${prefixOf(mirror.to)}${`${fullNameOf(image)}/`.slice(prefixOf(mirror.from).length)}`.slice(0, -1);
  const parsed = parseImage(name);
  if (parsed.fault !== undefined || !name.includes('/'))
    throw new RequestError(`images.mirrors turns its name into ${name}, which names no repository`);
  return { ...image, ...parsed };
}

export class Registries {
  private readonly transport: Transport;
  private readonly logins: Logins;
  private readonly endpoints = new Map<string, Endpoint>();
  private readonly repositories = new Map<string, Repository>();
  private readonly keys = new Map<string, KeyObject>();

  constructor(
    private readonly settings: Config['images'],
    timeout = REQUEST_TIMEOUT,
  ) {
    this.transport = new Transport({ timeout });
    this.logins = new Logins(timeout);
  }

  /** Throws a UsageError, before any request, if a question names a file that holds no public key. */
  async answerAll<Asked extends Question>(
    questions: Asked[],
    onProgress?: (text: string) => void,
  ): Promise<[Asked, Answer<Asked['topic']>][]> {
    for (const { key } of questions) if (key) this.keyIn(key);
    let answered = 0;
    const showProgress = (): void => onProgress?.(`Asking registries: ${answered} of ${questions.length} answers`);
    showProgress();
    try {
      return await Promise.all(
        questions.map(async (question): Promise<[Asked, Answer<Asked['topic']>]> => {
          const answer = await this.answer<Asked['topic']>(question);
          answered += 1;
          showProgress();
          return [question, answer];
        }),
      );
    } finally {
      await this.transport.close();
    }
  }

  private keyIn(file: string): KeyObject {
    return getOrCreate(this.keys, file, () => readPublicKey(file));
  }

  private async answer<About extends Topic>({ topic, image, key = '' }: Question<About>): Promise<Answer<About>> {
    const { allowedRegistries: allowed, mirrors } = this.settings;
    let source = `the registry ${image.registry}`;
    try {
      const target = mirrored(image, mirrors);
      if (target !== image) source = `the mirror ${target.registry}`;
      // Manifests may come from anyone, and must not choose whom this machine talks to.
      if (allowed.length > 0 && !allowed.some((entry) => liesUnder(image, entry) || liesUnder(target, entry)))
        return { missing: `${source} was not asked, as the image is outside images.allowedRegistries` };

      const repository = this.repositoryOf(target);
      const reference = (topic === 'tag' ? image.tag : (image.digest ?? image.tag)) ?? 'latest';
      const digest = await repository.resolve(reference);
      if (!digest) {
        const noun = reference === image.digest ? 'digest' : 'tag';
        return { missing: `${source} has no ${noun} ${reference} in ${target.repository}`, isAbsent: true };
      }
      const manifest = async (): Promise<OciManifest> =>
        (await repository.manifest(digest)) ?? Promise.reject(new RequestError(`it lists ${digest} but lacks it`));
      return { found: await READERS[topic]({ repository, image, digest, manifest, key: () => this.keyIn(key) }) };
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      return { missing: `${source} could not be read: ${error.message}` };
    }
  }

  private repositoryOf(image: ImageReference): Repository {
    const host = image.registry.toLowerCase();
    return getOrCreate(this.repositories, fullNameOf(image), () => {
      const endpoint = getOrCreate(this.endpoints, host, () => new Endpoint(urlOfRegistry(host), this.transport));
      return new Repository(endpoint, image.repository, (other = host) => this.logins.find(other, image.repository));
    });
  }
}
