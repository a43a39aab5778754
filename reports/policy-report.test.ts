import { expect } from 'chai';
import { parseYaml } from '../lib/parse/yaml.ts';
import { pod } from '../test/support/objects.ts';
import { cleanReport, HOSTILE, largeReport, mixedReport, reportOn, reportWithText } from '../test/support/reports.ts';
import { render } from './policy-report.ts';

// Read as Kubernetes reads YAML.
const documentsOf = (report) => parseYaml([...render(report)].join('')).documents.map(({ value }) => value);

describe('policy-report.yaml', () => {
  it("puts each result into its namespace's report, and what was unseen into the cluster's", () => {
    const [cluster, shop] = documentsOf(mixedReport());
    expect([cluster.kind, cluster.summary.error, cluster.metadata.annotations['kube-certify/verdict']]).to.eql([
      'ClusterPolicyReport',
      3,
      'not-certified',
    ]);
    expect([shop.kind, shop.metadata.namespace, shop.summary]).to.eql([
      'PolicyReport',
      'shop',
      { pass: 1, fail: 1, warn: 1, error: 2, skip: 1 },
    ]);
    expect(shop.results.find(({ result }) => result === 'skip').message).to.include('The vendor fixes it in May.');
  });

  it('has the verdict of a clean run too', () =>
    expect(documentsOf(cleanReport())[0].metadata.annotations['kube-certify/verdict']).to.equal('certified'));

  it('splits what kubectl could not apply as one object', () => {
    const parts = documentsOf(largeReport(1, 1500)).slice(1);
    expect(parts.map(({ metadata }) => metadata.name)).to.eql(['kube-certify', 'kube-certify-2', 'kube-certify-3']);
    expect(parts.flatMap(({ results }) => results)).to.have.length(1500);
    for (const part of parts) expect(JSON.stringify(part).length).to.be.below(256 * 1024);
  });

  it('keeps as text what looks like a boolean or like markup', () => {
    const [, report] = documentsOf(reportOn(['a'], [pod('a-bad', {}, {}, { namespace: 'no' })]));
    expect(report.metadata.namespace).to.equal('no');
    expect(documentsOf(reportWithText(HOSTILE)).map(({ kind }) => kind)).to.eql(['ClusterPolicyReport']);
  });
});
