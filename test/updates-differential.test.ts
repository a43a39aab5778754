// Edits of applied objects go to upgrade-immutable and, by server-side apply, to the real API server. SLIPS=all tries every one.
import { expect } from 'chai';
import fc from 'fast-check';
import pLimit from 'p-limit';
import { only } from '../lib/kubernetes/api/releases.ts';
import { schemaOf } from '../lib/kubernetes/api/schemas.ts';
import { repeatedListKeys } from '../lib/kubernetes/validation/list-keys.ts';
import { immutable } from '../suites/upgrade/immutable.ts';
import { truth } from './support/checks.ts';
import { useEmptyCluster } from './support/cluster.ts';
import { collectionPath, loadObjects } from './support/load-objects.ts';
import { clusterObject } from './support/objects.ts';
import { slipped, slipsIn, validObjects } from './support/slips.ts';
import { findingsOnPairs } from './support/updates.ts';

const SEED = Number(process.env.SEED ?? 1);
const TRIES_ALL = process.env.SLIPS === 'all';
const RELEASE = 34;

const isCrd = ({ kind }) => kind === 'CustomResourceDefinition';
// The server panics on a Job with a successPolicy and no completions, and gives no answer.
const getsAnswer = ({ spec }) => !spec?.successPolicy || Number.isInteger(spec.completions);

describe('edits of applied objects', function () {
  this.timeout(TRIES_ALL ? 1_800_000 : 120_000);
  const plane = useEmptyCluster();
  const [{ bases: recorded, context }] = truth('updates');
  const crds = [...context, ...validObjects().filter(isCrd)];
  const apply = (object, query = '&dryRun=All') =>
    plane.request(
      'PATCH',
      `${collectionPath(object)}/${object.metadata.name}?fieldManager=test&fieldValidation=Strict${query}`,
      object,
    );
  const bases = [];

  before(async () => {
    await loadObjects(plane, [clusterObject('v1', 'Namespace', 'shop'), ...crds]);
    const candidates = [...validObjects(), ...recorded].filter(
      (object) => !isCrd(object) && !/Webhook|Admission|APIService|Quota|LimitRange/.test(object.kind),
    );
    for (const [index, { metadata, ...rest }] of candidates.entries()) {
      const object = { ...rest, metadata: { ...metadata, name: `base-${index}` } };
      if ((await apply(object, '')).code === 201) bases.push(object);
    }
  });

  /** The slips that the server accepts in a new object, each with its answer to the update. */
  async function answersTo(slips) {
    const rows = await pLimit(8).map(slips, async (slip) => {
      const [base, object] = [bases[slip.base], slipped(bases[slip.base], slip)];
      if (slip.path.join() === 'metadata,name' || !getsAnswer(object)) return [];
      const update = await apply(object);
      const created =
        update.code !== 200 &&
        (await plane.request('POST', `${collectionPath(base)}?dryRun=All&fieldValidation=Strict`, object));
      // 409: it is valid, and exists.
      return created && created.code !== 409 ? [] : { slip, base, object, refusal: created && update.body.message };
    });
    return rows.flat();
  }

  const describeRow = ({ base, slip, refusal, findings }) =>
    JSON.stringify([base.kind, slip, refusal && refusal.slice(0, 200), findings]);

  it('raise no false alarm, and nearly all that the server refuses are caught', async () => {
    // Server-side apply has its own rules on null and on numbers that overflow.
    const all = slipsIn(bases, RELEASE).filter(
      ({ op, value }) => (op === 'set' || op === 'remove') && value !== null && value !== 2 ** 32,
    );
    const slips = TRIES_ALL
      ? all
      : fc.sample(fc.nat(all.length - 1), { seed: SEED, numRuns: 500, unbiased: true }).map((index) => all[index]);
    const answered = (await answersTo(slips)).filter(({ refusal }) => !/typed patch/.test(refusal));
    const findings = findingsOnPairs(
      immutable,
      answered.map(({ base, object }) => [base, object]),
      crds,
    );
    const rows = answered.map((row, index) => ({ ...row, findings: findings[index].map(({ reason }) => reason) }));
    const refused = rows.filter(({ refusal }) => refusal);
    const missed = refused.filter((row) => row.findings.length === 0);
    if (TRIES_ALL)
      console.log({ accepted: rows.length - refused.length, refused: refused.length, missed: missed.map(describeRow) });
    expect(rows.filter((row) => !row.refusal && row.findings.length > 0).map(describeRow)).to.eql([]);
    expect(missed.length).to.be.below(refused.length / 20);
  });

  it('are refused for a repeated item exactly where its list has keys', async () => {
    const rows = await answersTo(slipsIn(bases, RELEASE).filter(({ op }) => op === 'repeat'));
    const differing = rows.filter(({ object, refusal }) => {
      const schema = schemaOf(object, only(RELEASE));
      return schema && /duplicate entries/.test(refusal) !== [...repeatedListKeys(object, schema)].length > 0;
    });
    expect(differing.map(describeRow)).to.eql([]);
    expect(rows.filter(({ refusal }) => /duplicate entries/.test(refusal)).length).to.be.above(5);
  });
});
