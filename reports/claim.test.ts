import { expect } from 'chai';
import * as z from 'zod';
import { compliant, nonCompliant, unknown } from '../lib/check/check.ts';
import { NOT_COVERED } from '../lib/evaluate/not-covered.ts';
import { containers } from '../lib/views/workloads/containers.ts';
import { installModeSupported } from '../suites/operator/index.ts';
import { certifyText, documents } from '../test/support/checks.ts';
import { csv, deployment } from '../test/support/objects.ts';
import { render } from './claim.ts';

// What certsuite's decoder takes: every key that is not optional, and no other.
const texts = (...keys) => Object.fromEntries(keys.map((key) => [key, z.string()]));
const classification = z.enum(['Mandatory', 'Optional']);
const claimSchema = z.strictObject({
  claim: z.strictObject({
    metadata: z.strictObject(texts('startTime', 'endTime')),
    versions: z.strictObject({ certSuite: z.string(), claimFormat: z.literal('v0.5.0'), k8s: z.string().optional() }),
    configurations: z.looseObject({}),
    nodes: z.looseObject({}),
    results: z.record(
      z.string(),
      z.strictObject({
        testID: z.strictObject(texts('id', 'suite', 'tags')),
        state: z.enum(['passed', 'failed', 'skipped', 'error']),
        ...texts(
          'skipReason',
          'checkDetails',
          'startTime',
          'endTime',
          'capturedTestOutput',
          'failureLocation',
          'failureLineContent',
        ),
        duration: z.int(),
        categoryClassification: z.record(z.enum(['Extended', 'FarEdge', 'NonTelco', 'Telco']), classification),
        catalogInfo: z.strictObject(texts('description', 'remediation', 'exceptionProcess', 'bestPracticeReference')),
      }),
    ),
  }),
});
const objectList = z
  .array(
    z
      .strictObject({
        ObjectType: z.string(),
        ObjectFieldsKeys: z.array(z.string()),
        ObjectFieldsValues: z.array(z.string().min(1)).min(1),
      })
      .refine((object) => object.ObjectFieldsKeys.length === object.ObjectFieldsValues.length),
  )
  .min(1)
  .nullable();
const detailsSchema = z.strictObject({ CompliantObjectsOut: objectList, NonCompliantObjectsOut: objectList });

const ODD_TEXT = 'a "quote", a \\, a\nline, \u2028, 😀 and \ud800';

const check = (name, judge, rest = {}) => ({
  id: `lifecycle-${name}`,
  suite: 'lifecycle',
  tags: ['certsuite', 'telco'],
  mandatoryIn: ['telco', 'far-edge'],
  description: 'A rule.',
  rationale: 'A cause.',
  remediation: 'A remedy.',
  certsuite: { comparison: 'same' },
  inputs: { containers },
  skipReason: 'Nothing applies.',
  run: ({ containers }) =>
    containers.flatMap((container) => judge?.(container.at('image'), ODD_TEXT, { none: [] }) ?? []),
  ...rest,
});

describe('claim.json', () => {
  const checks = [
    check('passes', compliant),
    check('fails', nonCompliant),
    check('waived', nonCompliant),
    check('unseen', unknown),
    check('silent'),
    check('half', compliant, { certsuite: { comparison: 'same', partial: 'Sockets are not seen.' } }),
  ];
  const reportOn = (objects) =>
    certifyText(checks, documents(objects), {
      profile: 'telco',
      waivers: [{ check: 'lifecycle-waived', reason: 'Agreed.' }],
    });
  let claim;
  before(() => ({ claim } = claimSchema.parse(JSON.parse([...render(reportOn([deployment('web')]))].join('')))));
  const resultOf = (name) => claim.results[`lifecycle-${name}`];
  const detailsOf = (name) => detailsSchema.parse(JSON.parse(resultOf(name).checkDetails));

  it('calls passed only what passed', () => {
    const states = Object.values(claim.results).map(({ state }) => state);
    expect(states).to.eql([
      'passed',
      'failed',
      'failed',
      'error',
      'skipped',
      'passed',
      ...NOT_COVERED.map(() => 'skipped'),
    ]);
    expect(resultOf('unseen'))
      .to.include({ checkDetails: '' })
      .and.have.property('skipReason')
      .include('could not be judged');
    expect(resultOf('silent')).to.include({ checkDetails: '', skipReason: 'Nothing applies.' });
    expect(resultOf('half').capturedTestOutput).to.include('Sockets are not seen.');
    expect(resultOf('pod-recreation').skipReason).to.match(/^Not covered by kube-certify: it needs writes/);
  });

  it('keeps objects as JSON inside a string, with the reason first and its text intact', () => {
    expect(detailsOf('fails')).to.eql({
      CompliantObjectsOut: null,
      NonCompliantObjectsOut: [
        {
          ObjectType: 'Container',
          ObjectFieldsKeys: [
            'Reason For Non Compliance',
            'Namespace',
            'Deployment Name',
            'Container Name',
            'Field',
            'File',
          ],
          ObjectFieldsValues: [
            ODD_TEXT,
            'shop',
            'web',
            'main',
            'spec.template.spec.containers[0].image',
            'objects.yaml:1',
          ],
        },
      ],
    });
    expect(detailsOf('passes').CompliantObjectsOut[0].ObjectFieldsKeys[0]).to.equal('Reason For Compliance');
    expect(detailsOf('waived').NonCompliantObjectsOut[0].ObjectFieldsValues.at(-1)).to.equal('Agreed.');
  });

  it("gives certsuite's tag and scenarios, also for what is not covered", () => {
    expect(resultOf('fails').testID).to.eql({ id: 'lifecycle-fails', suite: 'lifecycle', tags: 'telco' });
    expect(resultOf('fails').categoryClassification).to.eql({
      Extended: 'Optional',
      FarEdge: 'Mandatory',
      NonTelco: 'Optional',
      Telco: 'Mandatory',
    });
    expect(resultOf('crd-scaling').categoryClassification).to.eql({
      Extended: 'Mandatory',
      FarEdge: 'Optional',
      NonTelco: 'Mandatory',
      Telco: 'Mandatory',
    });
  });

  it('says who wrote it', () => {
    expect(claim.versions.certSuite).to.match(/^kube-certify /);
    expect(claim.configurations.kubeCertify).to.include({ verdict: 'not-certified' });
  });

  it('lists the operators with their versions, which "claim show csv" prints', () => {
    const report = certifyText([installModeSupported], documents([csv('widget.v1.2.0', { version: '1.2.0' })]));
    expect(JSON.parse([...render(report)].join('')).claim.configurations.testOperators).to.eql([
      { name: 'widget.v1.2.0', namespace: 'shop', version: '1.2.0' },
    ]);
  });

  it('comes in pieces that do not grow with the findings', () => {
    const longestPiece = (count) =>
      Math.max(
        ...[...render(reportOn(Array.from({ length: count }, (_, index) => deployment(`web-${index}`))))].map(
          (piece) => piece.length,
        ),
      );
    expect(longestPiece(200)).to.be.below(longestPiece(1) + 20);
  });
});
