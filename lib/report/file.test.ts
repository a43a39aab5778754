import { expect } from 'chai';
import { render } from '../../reports/json.ts';
import { workspace } from '../../test/support/command.ts';
import { HOSTILE, largeReport, mixedReport, reportWithText } from '../../test/support/reports.ts';
import { UsageError } from '../support/errors.ts';
import { DamagedReport, loadReport } from './file.ts';

const textOf = (report) => [...render(report)].join('');
const load = (content) => loadReport(workspace().write('report.json', content));
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

describe('reading a report', () => {
  const report = largeReport(1, 500);
  for (const object of report.checks[0].objects) object.reason = 'ü€😀'.repeat(50);
  const text = textOf(report);

  for (const [form, content] of Object.entries({
    'as written': text,
    'on one line': JSON.stringify(JSON.parse(text)),
    'with its keys in another order': JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(text)).reverse())),
    'with a byte-order mark and CRLF': `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    'in UTF-16LE': utf16(text),
    'in UTF-16BE': utf16(text).swap16(),
  })) {
    it(`takes it ${form}`, async () => expect((await load(content)).report).to.eql(JSON.parse(text)));
  }

  for (const odd of [HOSTILE, '\uFEFFstarts with a mark', 'ends in half a pair \uD83D', '\uDE00\uD83D\\u0041']) {
    it(`gives back ${JSON.stringify(odd).slice(0, 30)} unchanged`, async () => {
      const saved = textOf({ ...reportWithText(odd), config: report.config });
      expect((await load(saved)).asSaved).to.eql(JSON.parse(saved));
    });
  }

  const small = textOf(mixedReport());

  it('takes a check for failed that says so, whatever its counts say', async () => {
    const { report } = await load(small.replace(/"nonCompliant": ?\d+/g, '"nonCompliant": 0'));
    expect(report.verdict).to.equal('not-certified');
  });

  it('takes the verdict from the checks, whatever the file says', async () => {
    const { report, asSaved } = await load(small.replace('"not-certified"', '"certified"'));
    expect([report.verdict, asSaved.verdict]).to.eql(['not-certified', 'certified']);
  });

  for (const [what, content, message, type = UsageError] of [
    ['an empty file', '', /damaged, or is none/, DamagedReport],
    ['a page', '<!doctype html>', /not one whole JSON document/, DamagedReport],
    ['other JSON', '[{"kind": "Report"}]', /not a kube-certify report/],
    ['null', 'null', /not a kube-certify report/],
    ['deep nesting', `${'['.repeat(1e5)}${']'.repeat(1e5)}`, /damaged, or is none/, DamagedReport],
    ['a snapshot', '{"apiVersion":"kube-certify/v1","kind":"Snapshot"}\n{}', /Name the report.json/, DamagedReport],
    ['a newer format', small.replace('/v1', '/v2'), /newer format kube-certify\/v2. Upgrade/],
    ['half a report', small.slice(0, 2000), /not one whole/, DamagedReport],
    ['text after the end', `${small}}`, /not one whole/, DamagedReport],
    ['a key twice', small.replace('"verdict"', '"verdict": "certified", "verdict"'), /"verdict" twice/, DamagedReport],
    ['a wrong value', small.replace('"failed"', '"fine"'), / checks\[1\].status/, DamagedReport],
    [
      "a later version's key",
      small.replace('"config": {', '$& "later": 1,').replace(/"version": ".*"/, '"version": "9.0.0"'),
      /needs kube-certify 9.0.0/,
      DamagedReport,
    ],
  ]) {
    it(`refuses ${what} with the cause`, async () => {
      const error = await load(content).catch((thrown) => thrown);
      expect(error.constructor).to.equal(type);
      expect(error.message).to.match(message);
    });
  }
});
