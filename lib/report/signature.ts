// The signature beside a report: a Sigstore bundle whose in-toto statement names files by their digests.
import { createHash, createPublicKey, hash, type KeyObject, sign } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { writeAtomically } from '../support/atomic-write.ts';
import { sumOf } from '../support/collections.ts';
import { IN_TOTO_PAYLOAD, signedBytesOf, statementSignedBy } from '../support/dsse.ts';
import { valueAt } from '../support/field-path.ts';
import { readText } from '../support/read-text.ts';
import type { Report } from './report.ts';

const PREDICATE_TYPE = 'https://in-toto.io/attestation/test-result/v0.1';

/** in-toto's test result. Policy engines may admit its third result, WARNED, so an incomplete run has FAILED. */
export interface TestResult {
  result: 'PASSED' | 'FAILED';
  configuration: { name: string; digest: { sha256: string } }[];
  passedTests: string[];
  warnedTests: string[];
  failedTests: string[];
  /** Our own fields: what a PASSED leaves out. */
  waivedFindings: number;
  acceptedUnseen?: number;
  unchangedUnits?: number;
}

export function testResultOf({ verdict, checks, coverage, change }: Report, settingsDigest: string): TestResult {
  const troubled = checks.filter(({ status }) => status === 'failed' || status === 'error');
  const idsOf = (some: Report['checks']): string[] => some.map(({ id }) => id);
  return {
    result: verdict === 'certified' && (change?.verdict ?? verdict) === verdict ? 'PASSED' : 'FAILED',
    configuration: [{ name: 'settings', digest: { sha256: settingsDigest.replace('sha256:', '') } }],
    passedTests: idsOf(checks.filter(({ status }) => status === 'passed')),
    warnedTests: idsOf(troubled.filter(({ mandatory }) => !mandatory)),
    failedTests: idsOf(troubled.filter(({ mandatory }) => mandatory)),
    waivedFindings: sumOf(checks, ({ counts }) => counts.waived),
    acceptedUnseen: coverage?.unseen.filter(({ accepted }) => accepted !== undefined).length,
    unchangedUnits: change?.units.unchanged,
  };
}

export async function sha256Of(file: string): Promise<string> {
  const digest = createHash('sha256');
  await pipeline(createReadStream(file), digest);
  return digest.digest('hex');
}

/** report.sigstore.json for report.json */
export const signatureFileOf = (file: string): string => `${file.replace(/\.json$/, '')}.sigstore.json`;

/** Signs the files, and returns the bundle that it wrote beside the first. */
export async function writeSignature(
  key: KeyObject,
  files: [string, ...string[]],
  predicate: TestResult,
): Promise<string> {
  const subject = await Promise.all(
    files.map(async (file) => ({ name: basename(file), digest: { sha256: await sha256Of(file) } })),
  );
  const statement = { _type: 'https://in-toto.io/Statement/v1', subject, predicateType: PREDICATE_TYPE, predicate };
  const payload = Buffer.from(JSON.stringify(statement));
  const signature = sign(
    key.asymmetricKeyType === 'ed25519' ? null : 'sha256',
    signedBytesOf(IN_TOTO_PAYLOAD, payload),
    key,
  );
  const hint = hash('sha256', createPublicKey(key).export({ type: 'spki', format: 'der' }), 'base64');
  const bundle = {
    mediaType: 'application/vnd.dev.sigstore.bundle.v0.3+json',
    verificationMaterial: { publicKey: { hint } },
    dsseEnvelope: {
      payload: payload.toString('base64'),
      payloadType: IN_TOTO_PAYLOAD,
      signatures: [{ sig: signature.toString('base64') }],
    },
  };
  const file = signatureFileOf(files[0]);
  await writeAtomically(file, [`${JSON.stringify(bundle)}\n`]);
  return file;
}

const statementSchema = z.object({
  predicateType: z.literal(PREDICATE_TYPE),
  subject: z.array(z.object({ name: z.string().optional(), digest: z.object({ sha256: z.string().optional() }) })),
});

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/**
 * Why the bundle beside the file is not this key's signature on it, or nothing if it is. Those of `companions` that lie
 * beside it and that the statement names must be unchanged too.
 */
export async function signatureFault(key: KeyObject, file: string, companions: string[]): Promise<string | undefined> {
  const bundleFile = signatureFileOf(file);
  if (!existsSync(bundleFile)) return `It is not signed: there is no ${bundleFile}.`;
  const envelope = valueAt(parsed(readText(bundleFile, 'the signature')), 'dsseEnvelope');
  if (!envelope) return `${bundleFile} is no Sigstore bundle with an attestation.`;
  const signed = statementSignedBy(key, envelope);
  if (!signed) return `${bundleFile} was not signed with this key, or was edited.`;
  const { data: statement } = statementSchema.safeParse(parsed(signed.toString()));
  if (!statement) return `${bundleFile} holds no statement of the type ${PREDICATE_TYPE}.`;
  const beside = statement.subject
    .flatMap(({ name = '' }) => (name !== 'report.json' && companions.includes(name) ? join(dirname(file), name) : []))
    .filter((path) => existsSync(path));
  for (const path of [file, ...beside]) {
    const sha256 = await sha256Of(path);
    const isSigned = statement.subject.some(
      ({ name, digest }) => digest.sha256 === sha256 && (path === file || name === basename(path)),
    );
    if (!isSigned)
      return `${path} is not the file that was signed. Any change to its bytes breaks the signature, even reformatting.`;
  }
  return undefined;
}
