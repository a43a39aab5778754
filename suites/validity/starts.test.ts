import { expect } from 'chai';
import { runCheck } from '../../test/support/checks.ts';
import { object, pod, template } from '../../test/support/objects.ts';
import { starts } from './starts.ts';

const pathsOn = (target) => runCheck(starts, [target]).findings.map(({ path }) => path);

describe('validity-starts', () => {
  it("allows 52 characters in a StatefulSet's name", () => {
    const store = (length) =>
      object('apps/v1', 'StatefulSet', 's'.repeat(length), {
        spec: { selector: { matchLabels: { app: 'store' } }, template: template('store') },
      });
    expect([pathsOn(store(52)), pathsOn(store(53))]).to.eql([[], ['metadata.name']]);
  });

  for (const [ofPod, own, paths] of [
    [{ runAsNonRoot: true, runAsUser: 1000 }, { runAsUser: 0 }, ['spec.containers[0].securityContext.runAsUser']],
    [{ runAsUser: 0 }, { runAsNonRoot: true }, ['spec.securityContext.runAsUser']],
    [{ runAsNonRoot: true }, { runAsUser: 0, runAsNonRoot: false }, []],
    [{ runAsNonRoot: true, runAsUser: 0 }, { runAsUser: 1000 }, []],
    [{ runAsNonRoot: true }, {}, []],
    [{ runAsUser: 0 }, {}, []],
  ])
    it(`judges ${JSON.stringify(own)} in a pod with ${JSON.stringify(ofPod)}`, () =>
      expect(pathsOn(pod('web', { securityContext: ofPod }, { securityContext: own }))).to.eql(paths));
});
