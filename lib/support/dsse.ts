// DSSE envelopes, in which Sigstore bundles carry in-toto statements.
import { type KeyObject, verify } from 'node:crypto';
import { valueAt } from './field-path.ts';

export const IN_TOTO_PAYLOAD = 'application/vnd.in-toto+json';

/** The bytes that are signed: DSSE's pre-authentication encoding. */
export const signedBytesOf = (payloadType: string, payload: Buffer): Buffer =>
  Buffer.concat([Buffer.from(`DSSEv1 ${Buffer.byteLength(payloadType)} ${payloadType} ${payload.length} `), payload]);

/** `signature` is in base64. Releases of cosign differ in the hash that they pair with the larger curves. */
export function isSignedBy(key: KeyObject, bytes: Buffer, signature: unknown): boolean {
  const hashes = key.asymmetricKeyType === 'ed25519' ? [null] : ['sha256', 'sha384', 'sha512'];
  return (
    typeof signature === 'string' && hashes.some((hash) => verify(hash, bytes, key, Buffer.from(signature, 'base64')))
  );
}

/** The in-toto statement in an envelope of any shape, if this key signed it. */
export function statementSignedBy(key: KeyObject, envelope: unknown, verifies = isSignedBy): Buffer | undefined {
  const [payloadType, payload, signatures] = ['payloadType', 'payload', 'signatures'].map((name) =>
    valueAt(envelope, name),
  );
  if (payloadType !== IN_TOTO_PAYLOAD || typeof payload !== 'string' || !Array.isArray(signatures)) return undefined;
  const statement = Buffer.from(payload, 'base64');
  const bytes = signedBytesOf(payloadType, statement);
  return signatures.some((signature) => verifies(key, bytes, valueAt(signature, 'sig'))) ? statement : undefined;
}
