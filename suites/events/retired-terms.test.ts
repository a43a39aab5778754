import { expect } from 'chai';
import { runCheck } from '../../test/support/checks.ts';
import { event, KERNEL, tuning, WORDING } from '../../test/support/events.ts';
import { retiredTerms } from './retired-terms.ts';

describe('events-retired-terms', () => {
  const run = (fields, wording = {}) =>
    runCheck(retiredTerms, [event(fields)], { wording: { ...WORDING, ...wording } });
  const about = (subject, message) => ({ involvedObject: { ...KERNEL, ...subject }, message });

  for (const [fields, status] of [
    [{ message: 'from [SKYLARK:kernel]' }, 'failed'],
    [{ reason: 'ApplySkylarks' }, 'failed'],
    [{ action: 'skylark' }, 'failed'],
    [{ message: 'read $SKYLARK_ROOT and skylark.example.com/name' }, 'passed'],
    [{ message: 'read skylark_root' }, 'failed'],
    [{ message: 'SKYLARK_ROOT skylark' }, 'failed'],
    [{ message: 'skylarkXexample.com' }, 'failed'],
    [about({ name: 'skylark-web' }, 'Created pod: skylark-web-x7k2p'), 'passed'],
    [about({ namespace: 'skylark' }, 'Assigned skylark/kernel'), 'passed'],
    [about({ namespace: 'skylark' }, 'Restarting kernel_skylark(83718d83) at kernel.skylark.svc'), 'passed'],
    [about({ namespace: 'skylark' }, 'skylark applied the package'), 'failed'],
    [about({ namespace: 'skylark' }, 'Assigned skylark/other'), 'failed'],
    [about({ name: 'skylark' }, 'Skylark [skylark] is done'), 'failed'],
    [about({ name: 'skylark' }, 'listed all skylarks'), 'failed'],
    [about({ name: 'sky', namespace: 'lark' }, 'skylark'), 'failed'],
  ]) {
    it(`gives ${JSON.stringify(fields)} the status ${status}`, () => expect(run(fields).status).to.equal(status));
  }

  it('reports each term, and blames the component', () => {
    const terms = [...WORDING.retiredTerms, { from: 'C++ agent', to: 'agent' }];
    const { findings } = run({ message: 'skylark ran the c++ Agent' }, { retiredTerms: terms });
    expect(findings.map(({ fields }) => [...fields.term, ...fields.replacement, ...fields.component])).to.eql([
      ['skylark', 'tuner', 'tuner-controller'],
      ['C++ agent', 'agent', 'tuner-controller'],
    ]);
  });

  for (const [from, to, old] of [
    ['Tuner', 'AutoTuner', 'the tuner'],
    ['Nodewright', 'NodeWright', 'Nodewright'],
  ]) {
    it(`does not take ${to} for ${from}`, () => {
      const statusOf = (message) => run({ message }, { retiredTerms: [{ from, to }] }).status;
      expect([to, `${to} was ${old}`].map(statusOf)).to.eql(['passed', 'failed']);
    });
  }

  it('is skipped without events, and says that they expire', () => {
    const { status, reason } = runCheck(retiredTerms, [tuning({})], { wording: WORDING });
    expect(status).to.equal('skipped');
    expect(reason).to.include('expire');
  });
});
