import { expect } from 'chai';
import { withAttestations } from './attestations.ts';

const controls = [
  { id: 'A', status: 'manual' },
  { id: 'B', status: 'failed' },
];

function outcomeOf(changes) {
  const attestation = {
    framework: 'ours',
    control: 'A',
    statement: 'Seen.',
    by: 'Ops',
    date: '2026-01-15',
    ...changes,
  };
  const { frameworks, warnings } = withAttestations([{ id: 'ours', controls }], [attestation], '2026-06-30T23:59:00Z');
  return [frameworks[0].controls.map(({ status }) => status).join(), warnings.join()];
}

describe('an attestation', () => {
  it('serves a manual control through its last day', () =>
    expect(outcomeOf({ expires: '2026-06-30' })).to.eql(['attested,failed', '']));

  it('is silent for a framework that the run lacks', () =>
    expect(outcomeOf({ framework: 'cis' })).to.eql(['manual,failed', '']));

  for (const [changes, warning] of [
    [{ expires: '2026-06-29' }, 'expired on 2026-06-29'],
    [{ date: '2026-07-02' }, 'after this run'],
    [{ control: 'B' }, 'checks decide that control'],
    [{ control: 'C' }, 'names no control'],
  ]) {
    it(`changes nothing, and warns "${warning}"`, () => {
      const [statuses, warnings] = outcomeOf(changes);
      expect(statuses).to.equal('manual,failed');
      expect(warnings).to.include(warning);
    });
  }
});
