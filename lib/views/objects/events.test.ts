import { expect } from 'chai';
import { retiredTerms } from '../../../suites/events/retired-terms.ts';
import { runCheck } from '../../../test/support/checks.ts';
import { event, KERNEL, tuning, WORDING } from '../../../test/support/events.ts';
import { object, pod } from '../../../test/support/objects.ts';

describe('the events view', () => {
  const run = (objects, targets = {}) => runCheck(retiredTerms, objects, { wording: WORDING, targets });
  const message = 'Skylark is done';
  const newer = (name) =>
    object('events.k8s.io/v1', 'Event', name, {
      regarding: KERNEL,
      reportingController: 'tuner-controller',
      type: 'Normal',
      reason: 'Applied',
      note: message,
      series: { count: 5 },
    });

  it('groups repeats from both APIs, and counts once what both show', () => {
    const { findings } = run([
      event({ message, count: 3, lastTimestamp: null }, 'a'),
      newer('a'),
      newer('b'),
      event({ message: `${message} again` }, 'c'),
    ]);
    expect(findings).to.have.length(1);
    expect(findings[0]).to.include({ kind: 'Tuning', namespace: 'shop', name: 'kernel' });
    expect(findings[0].fields).to.deep.include({ count: ['9'], text: [message, `${message} again`] });
  });

  it('keeps subjects, reasons and components apart', () => {
    const others = [
      { involvedObject: { ...KERNEL, name: 'disk' } },
      { reason: 'Failed' },
      { source: { component: 'agent' } },
      {},
    ];
    expect(run(others.map((fields, index) => event({ message, ...fields }, `e${index}`))).findings).to.have.length(4);
  });

  it("gives the event's line, since its object may be gone", () => {
    expect(run([tuning({}), event({ message })]).findings[0].location.line).to.equal(3);
  });

  it('makes an event without an object its own subject', () => {
    expect(run([event({ message, involvedObject: null })]).failing).to.eql(['Event/shop/kernel.1']);
  });

  for (const [sender, fields, failing] of [
    ['the component that reports on its resources', { source: { component: 'tuner-controller' } }, ['Node/n']],
    ['one of its pods', { source: { component: 'agent' }, reportingInstance: 'agent-manager-0' }, ['Node/n']],
    ['the leader among its pods', { source: { component: 'agent', host: 'manager-0_5d1c' } }, ['Node/n']],
    ['a pod whose name only ends alike', { source: { component: 'agent', host: 'other-manager-0' } }, []],
    ['the kubelet', { source: { component: 'kubelet', host: 'n' } }, []],
  ]) {
    it(`judges ${failing.length} events about a Node from ${sender}, in a run on one namespace`, () => {
      const involvedObject = { kind: 'Node', name: 'n' };
      const aboutNode = event({ message, metadata: { namespace: 'default' }, involvedObject, ...fields }, 'n.1');
      expect(run([pod('manager-0'), event(), aboutNode], { namespaces: ['shop'] }).failing).to.eql(failing);
    });
  }

  it('takes the scope from the subject, not from the event', () => {
    const aboutNode = [
      event({ message, metadata: { namespace: 'default' }, involvedObject: { kind: 'Node', name: 'n' } }),
    ];
    expect(run(aboutNode).failing).to.eql(['Node/n']);
    expect(run(aboutNode, { namespaces: ['default'] }).status).to.equal('skipped');
    expect(run(aboutNode, { namespaces: ['shop'], clusterKinds: ['Node'] }).failing).to.eql(['Node/n']);

    const labelled = [tuning({}, { labels: { team: 'a' } }), event({ message })];
    expect(['team=a', 'team=b'].map((selector) => run(labelled, { selector }).status)).to.eql(['failed', 'skipped']);
  });
});
