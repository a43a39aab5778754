// Verifies cosign's signatures by key, in the bundle format and in the older one. No transparency log is consulted.
import { createPublicKey, hash, type KeyObject } from 'node:crypto';
import type { Topics } from '../../snapshot/registry-answers.ts';
import { isSignedBy, statementSignedBy } from '../../support/dsse.ts';
import { UsageError } from '../../support/errors.ts';
import { valueAt } from '../../support/field-path.ts';
import { readText } from '../../support/read-text.ts';
import { parseObject, RequestError } from '../cluster/request-error.ts';
import { type Descriptor, type OciManifest, type Repository, tagFor } from './repository.ts';

const BUNDLE = 'application/vnd.dev.sigstore.bundle';
// An attestation is a bundle too, and says something else than "I vouch for this image".
const SIGNATURE_PREDICATE = 'https://sigstore.dev/cosign/sign/v1';
const SIGNATURE_ANNOTATION = 'dev.cosignproject.cosign/signature';
const MOST_CANDIDATES = 100;

export function readPublicKey(file: string): KeyObject {
  const text = readText(file, 'the public key');
  const refusal = new UsageError(
    `${file} in images.signatures is no ECDSA, RSA or Ed25519 public key in PEM form, such as cosign.pub. Keyless signatures and keys in a KMS are not verified.`,
  );
  let key: KeyObject;
  try {
    key = createPublicKey(text.trim());
  } catch {
    throw refusal;
  }
  if (!['ec', 'rsa', 'ed25519'].includes(key.asymmetricKeyType ?? '')) throw refusal;
  return key;
}

/** Fetches something that may be a signature, and tells whether the key made it for the digest. Nothing if it is none. */
type SignatureCandidate = () => Promise<boolean | undefined>;

function isStatementOn(digest: string, statement: Buffer | undefined): boolean {
  const { predicateType, subject } = parseObject(statement?.toString() ?? '') ?? {};
  const [algorithm = '', hex] = digest.split(':');
  return (
    predicateType === SIGNATURE_PREDICATE &&
    Array.isArray(subject) &&
    subject.some((item) => valueAt(item, 'digest', algorithm) === hex)
  );
}

/** With an Ed25519 key, cosign 3 signs the message's SHA-512 (Ed25519ph), which Node cannot verify. */
async function verifierFor({ asymmetricKeyType }: KeyObject): Promise<typeof isSignedBy> {
  if (asymmetricKeyType !== 'ed25519') return isSignedBy;
  const { ed25519ph } = await import('@noble/curves/ed25519.js');
  return (key, bytes, signature) => {
    const signed = Buffer.from(String(signature), 'base64');
    const point = Buffer.from(key.export({ format: 'jwk' }).x ?? '', 'base64url');
    return isSignedBy(key, bytes, signature) || (signed.length === 64 && ed25519ph.verify(signed, bytes, point));
  };
}

/** A layer is a bundle, or in the older format a payload with its signature in an annotation. */
function candidatesIn(
  { layers }: OciManifest,
  repository: Repository,
  digest: string,
  key: KeyObject,
): SignatureCandidate[] {
  return layers.map((layer) => async () => {
    const signature = valueAt(layer, 'annotations', SIGNATURE_ANNOTATION);
    const isBundle = String(layer.mediaType).startsWith(BUNDLE);
    if (!isBundle && signature === undefined) return undefined;
    const bytes = await repository.blob(layer.digest);
    const content = parseObject(bytes.toString());
    const verifies = await verifierFor(key);
    return isBundle
      ? isStatementOn(digest, statementSignedBy(key, content?.dsseEnvelope, verifies))
      : verifies(key, bytes, signature) && valueAt(content, 'critical', 'image', 'docker-manifest-digest') === digest;
  });
}

async function amongReferrers(repository: Repository, digest: string, key: KeyObject): Promise<SignatureCandidate[]> {
  // In the list under a tag, cosign gives a signature the type of its config.
  const mayBeSignature = ({ artifactType = BUNDLE }: Descriptor): boolean =>
    /sigstore|cosign\.artifact\.sig|empty|image\.config/.test(String(artifactType));
  return (await repository.referrers(digest)).filter(mayBeSignature).map((referrer) => async () => {
    const manifest = await repository.manifest(referrer.digest);
    let verdict: boolean | undefined;
    for (const candidate of manifest ? candidatesIn(manifest, repository, digest, key).slice(-MOST_CANDIDATES) : [])
      verdict ||= (await candidate()) ?? verdict;
    return verdict;
  });
}

async function underTag(repository: Repository, digest: string, key: KeyObject): Promise<SignatureCandidate[]> {
  const manifest = await repository.manifest(`${tagFor(digest)}.sig`);
  return manifest ? candidatesIn(manifest, repository, digest, key) : [];
}

/** One good signature is enough. Without one, anything that could not be read may have been it. */
export async function signatureOf(
  repository: Repository,
  digest: string,
  key: KeyObject,
): Promise<Topics['signature']> {
  const keyDigest = `sha256:${hash('sha256', key.export({ type: 'spki', format: 'der' }))}`;
  let failure: RequestError | undefined;
  const remember = (error: unknown): undefined => {
    if (!(error instanceof RequestError)) throw error;
    failure ??= error;
  };
  let signatures = 0;
  for (const place of [amongReferrers, underTag]) {
    const candidates = (await place(repository, digest, key).catch(remember)) ?? [];
    if (candidates.length > MOST_CANDIDATES) remember(new RequestError(`it has over ${MOST_CANDIDATES} signatures`));
    for (const candidate of candidates.slice(-MOST_CANDIDATES).reverse()) {
      const isByKey = await candidate().catch(remember);
      if (isByKey !== undefined) signatures += 1;
      if (isByKey) return { digest, isSigned: true, signatures, keyDigest };
    }
  }
  if (failure) throw failure;
  return { digest, isSigned: false, signatures, keyDigest };
}
