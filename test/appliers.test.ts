// What each installer refuses, on repositories that the real Helm and kustomize render.
import { expect } from 'chai';
import { applies, appliesHelm } from '../suites/validity/applies.ts';
import { certifyFrozen, outcomeOf } from './support/checks.ts';
import { beforeWithPrograms } from './support/cluster.ts';
import {
  application,
  chart,
  fluxKustomization,
  helmRelease,
  locateRenderers,
  podText,
  read,
} from './support/repository.ts';

const REPEATED_PORT = `${podText('web')}    ports: [{containerPort: 80}, {containerPort: 80, protocol: UDP}, {containerPort: 80, protocol: TCP}]\n`;
const REPEATED_KEY = `${podText('web')}    image: web:2\n`;
const PORT = 'spec.containers[0].ports[2]';

const inChart = (text) => ({ ...chart('web'), 'web/templates/pod.yaml': text });
const byArgo = (...syncOptions) => ({
  'app.yaml': application('web', { path: 'web' }, { syncPolicy: { syncOptions } }),
  'web/pod.yaml': REPEATED_PORT,
});

describe('a repeated key', () => {
  beforeWithPrograms(locateRenderers);

  for (const [what, files, refused, advised = []] of [
    [
      'in a list under Flux',
      { 'app.yaml': fluxKustomization('web', { path: './web' }), 'web/pod.yaml': REPEATED_PORT },
      [PORT],
    ],
    ['in a list under kubectl', { 'pod.yaml': REPEATED_PORT }, []],
    ['in a list under Argo CD', byArgo(), []],
    ['in a list under Argo CD with server-side apply', byArgo('ServerSideApply=true'), [PORT]],
    ['in a list of a chart', inChart(REPEATED_PORT), [], [PORT]],
    ['in a list of a HelmRelease', { 'app.yaml': helmRelease('web'), ...inChart(REPEATED_PORT) }, [PORT]],
    ['in a map of a chart', inChart(REPEATED_KEY), []],
    [
      'in a map of a HelmRelease',
      { 'app.yaml': helmRelease('web'), ...inChart(REPEATED_KEY) },
      ['spec.containers[0].image'],
    ],
  ])
    it(`${what} has ${refused.length} findings, and ${advised.length} as advice`, async () => {
      const { checks } = certifyFrozen([applies, appliesHelm], (await read(files)).snapshot);
      expect(checks.map((check) => outcomeOf(check).findings.map(({ path }) => path))).to.eql([refused, advised]);
    });
});
