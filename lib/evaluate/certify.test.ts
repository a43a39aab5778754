import { expect } from 'chai';
import { documents } from '../../test/support/checks.ts';
import { pod } from '../../test/support/objects.ts';
import { compliant, nonCompliant, unknown } from '../check/check.ts';
import { parseConfig } from '../config/load.ts';
import { POD, SERVICE } from '../kubernetes/api/kinds.ts';
import { snapshotOfManifests } from '../sources/files/assemble.ts';
import { readManifest } from '../sources/files/manifest.ts';
import { lookup, subjects } from '../views/resources.ts';
import { certifySnapshot } from './certify.ts';

const giving = (judge, inputs = {}) => ({
  id: 'c',
  inputs: { pods: subjects(POD), ...inputs },
  skipReason: 'No pod.',
  run: ({ pods }) => pods.map((subject) => judge(subject, 'Because.')),
});
const broken = giving(() => {
  throw new Error('boom');
});

function certify(mandatory, advisory = [], { objects = [pod('p')], reads = undefined, namespaces = [] } = {}) {
  const snapshot = snapshotOfManifests([readManifest(documents(objects), 'in.yaml')], namespaces);
  if (reads)
    snapshot.header.coverage = {
      served: [POD, SERVICE].map((type) => ({ ...type, version: 'v1' })),
      unavailable: [],
      reads,
    };
  const checks = [...mandatory, ...advisory].map((check, index) => ({
    check,
    mandatory: index < mandatory.length,
    needs: [],
  }));
  return certifySnapshot(snapshot, { catalog: [], config: parseConfig({}), plan: { checks, frameworks: [] } });
}

describe('the verdict', () => {
  const [passing, failing, doubting] = [compliant, nonCompliant, unknown].map((judge) => giving(judge));

  it('ignores advisory checks', () => expect(certify([passing], [failing, doubting]).verdict).to.equal('certified'));

  it('puts a failure before a doubt', () => {
    expect([certify([failing, doubting]).verdict, certify([passing, doubting]).verdict]).to.eql([
      'not-certified',
      'incomplete',
    ]);
  });

  it('is incomplete when nothing was examined', () => {
    const { verdict, checks } = certify([passing], [], { objects: [] });
    expect([verdict, checks[0].status, checks[0].reason]).to.eql(['incomplete', 'skipped', 'No pod.']);
  });

  it('survives a check that throws', () => {
    const { verdict, checks } = certify([broken, passing]);
    expect([verdict, ...checks.map(({ status }) => status)]).to.eql(['incomplete', 'error', 'passed']);
  });

  it('counts every compliant object, and lists the first hundred', () => {
    const [{ counts, objects }] = certify([passing], [], {
      objects: Array.from({ length: 101 }, (_, n) => pod(`p${n}`)),
    }).checks;
    expect([counts.compliant, objects.length]).to.eql([101, 100]);
  });

  describe('after a failed read', () => {
    const reads = [{ type: 'Pod' }, { type: 'Service', error: 'it is forbidden' }];
    const outcome = (judge, services) => {
      const [{ status, objects }] = certify([giving(judge, { services })], [], { reads }).checks;
      return [status, objects[0].status];
    };

    it('keeps findings if subjects went unseen', () => {
      expect(outcome(nonCompliant, subjects(SERVICE))).to.eql(['failed', 'non-compliant']);
      expect(outcome(compliant, subjects(SERVICE))).to.eql(['error', 'compliant']);
    });

    it('withdraws results whose context went unseen', () =>
      expect(outcome(nonCompliant, lookup(SERVICE))).to.eql(['error', 'unknown']));

    it('withdraws results only in the namespace whose context went unseen', () => {
      const { checks } = certify([giving(compliant, { services: lookup(SERVICE) })], [], {
        objects: ['shop', 'till'].map((namespace) => pod('p', {}, {}, { namespace })),
        reads: [
          { type: 'Pod' },
          { type: 'Service', namespace: 'shop' },
          { type: 'Service', namespace: 'till', error: 'it is forbidden' },
        ],
        namespaces: ['shop', 'till'],
      });
      expect(checks[0].objects.map(({ namespace, status }) => `${namespace} ${status}`)).to.eql([
        'till unknown',
        'shop compliant',
      ]);
    });

    it('lists refused subjects as unseen', () => {
      const { coverage } = certify([giving(compliant, { services: subjects(SERVICE) })], [], { reads });
      expect(coverage.unseen).to.have.length(1);
      expect(coverage.unseen[0]).to.include({ kind: 'Service', name: '*', blocking: true });
    });

    it('leaves an optional read to the check', () =>
      expect(outcome(compliant, lookup(SERVICE, { optional: true }))).to.eql(['passed', 'compliant']));
  });
});
