import { EventEmitter, once } from 'node:events';
import { readdirSync, watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { kubeconfigText } from '../scripts/control-plane.ts';
import { useEmptyCluster, useRecordedCluster } from './support/cluster.ts';
import { workspace } from './support/command.ts';
import { loadObjects } from './support/load-objects.ts';
import { clusterObject, pod } from './support/objects.ts';
import { faultProxy, reply } from './support/proxies.ts';

// The only floating tag in ns3 is on a bare pod, so a run that takes lost pods for none would certify.
const SELECTION = ['-n', 'ns3', '--checks', 'images-no-floating-tag'];
const PODS = '/api/v1/namespaces/ns3/pods';

describe('a flaky server', () => {
  const plane = useRecordedCluster();
  let proxy;
  afterEach(() => proxy?.close());

  async function behind(intercept) {
    proxy?.close();
    proxy = await faultProxy(plane, intercept);
    return workspace({ '.kube/config': kubeconfigText({ server: proxy.server }, {}) });
  }
  const run = async (intercept, args = SELECTION) => (await behind(intercept)).run(args);
  const at = (path, intercept) => (exchange) =>
    exchange.url.pathname === path ? intercept(exchange) : exchange.pass();
  const firstTimes = (count, fault) => (exchange) => (exchange.attempt <= count ? fault(exchange) : exchange.pass());
  const status = (code, headers) => (exchange) => reply(exchange.response, code, { message: 'injected' }, headers);
  /** Pages of one pod. `intercept` gets every request for a page but the first. */
  const onLaterPages = (intercept) =>
    at(PODS, (exchange) => {
      exchange.url.searchParams.set('limit', '1');
      return exchange.url.searchParams.has('continue') ? intercept(exchange) : exchange.pass();
    });

  let clean;
  before(async () => {
    clean = (await run()).report;
    expect(clean.verdict).to.equal('not-certified');
  });

  function expectClean({ report, stderr }) {
    expect(report?.checks, stderr).to.eql(clean.checks);
    expect(report.snapshot.objects).to.equal(clean.snapshot.objects);
  }

  function expectIncomplete({ status, report, stderr }, cause) {
    expect([status, report?.verdict, report?.checks[0].status], stderr).to.eql([3, 'incomplete', 'error']);
    expect(report.checks[0].reason).to.include(cause);
  }

  const halfOf = async ({ response, forward }) => {
    const { body } = await forward();
    await new Promise((resolve) => response.write(body.slice(0, body.length / 2), resolve));
    return response;
  };
  const faults = {
    'a 500': [status(500), 'HTTP 500: injected'],
    "a gateway's 502": [({ response }) => reply(response, 502, '<h1>Bad gateway</h1>'), 'HTTP 502'],
    'a connection cut before the answer': [({ response }) => response.destroy(), 'was cut'],
    'a connection cut in mid-body': [async (exchange) => (await halfOf(exchange)).destroy(), 'was cut'],
    'half a body that ends cleanly': [async (exchange) => (await halfOf(exchange)).end(), 'not a JSON object'],
    'gzip data that is damaged': [
      ({ response }) => reply(response, 200, '{}', { 'content-encoding': 'gzip' }),
      'header',
    ],
    'a stall before the answer': [() => {}, 'no complete answer', ['--request-timeout', '2s']],
    'a stall in mid-body': [halfOf, 'no complete answer', ['--request-timeout', '2s']],
  };
  for (const [name, [fault, cause, flags = []]] of Object.entries(faults)) {
    it(`gets past ${name}, and is incomplete if it lasts`, async () => {
      expectClean(await run(at(PODS, firstTimes(1, fault)), [...SELECTION, ...flags]));
      expectIncomplete(await run(at(PODS, fault), [...SELECTION, ...flags]), cause);
    });
  }

  it('gives up on the remaining lists once the server answers nothing with JSON', async () => {
    let isBroken = false;
    const { report } = await run(
      ({ url, response, pass }) => {
        isBroken ||= url.pathname === PODS;
        return isBroken ? reply(response, 200, '<h1>Log in</h1>') : pass();
      },
      ['-n', 'ns3'],
    );
    expect(report.checks.map(({ reason }) => reason).join()).to.include('the server stopped answering');
  });

  it('waits as long as a 429 asks, but not for ever', async () => {
    const times = [];
    const throttle = firstTimes(1, status(429, { 'retry-after': '2' }));
    expectClean(await run(at(PODS, (exchange) => times.push(Date.now()) && throttle(exchange))));
    expect(times[1] - times[0]).to.be.at.least(1990);
    const brief = status(429, { 'retry-after': '0.01' });
    expectClean(await run(at(PODS, firstTimes(10, brief))));
    expectIncomplete(await run(at(PODS, brief)), 'HTTP 429');
  });

  for (const body of [{}, { items: 'none' }, { items: [null] }]) {
    it(`does not take ${JSON.stringify(body)} for an empty list`, async () =>
      expectIncomplete(await run(at(PODS, ({ response }) => reply(response, 200, body))), 'not a list'));
  }

  it('does not take a 404 for an empty list', async () => expectIncomplete(await run(at(PODS, status(404))), '404'));

  it('takes a list without items for an empty one', async () => {
    const noJobs = ({ response }) => reply(response, 200, { kind: 'JobList', metadata: {} });
    expectClean(await run(at('/apis/batch/v1/namespaces/ns3/jobs', noJobs)));
  });

  it('goes on after an empty page', async () => {
    const emptyFirst = ({ url, response, pass }) => {
      if (!url.searchParams.has('continue')) return reply(response, 200, { metadata: { continue: 'a' }, items: [] });
      url.searchParams.delete('continue');
      return pass();
    };
    expectClean(await run(at(PODS, emptyFirst)));
  });

  for (const encoding of ['identity', 'gzip']) {
    it(`asks for the next page while the last still arrives, in the encoding ${encoding}`, async () => {
      const later = new EventEmitter();
      const holdFirstPage = async ({ url, response, forward, pass }) => {
        url.searchParams.set('limit', '1');
        if (url.searchParams.has('continue')) {
          later.emit('asked');
          return pass();
        }
        const { body } = await forward();
        // Unpacked blocks keep the page longer than its opening.
        const bytes = encoding === 'gzip' ? gzipSync(body, { level: 0 }) : Buffer.from(body);
        response.writeHead(200, { 'content-encoding': encoding }).write(bytes.subarray(0, -20));
        await once(later, 'asked');
        response.end(bytes.subarray(-20));
      };
      expectClean(await run(at(PODS, holdFirstPage), [...SELECTION, '--request-timeout', '10s']));
    });
  }

  it('drops the page that it asked for on the word of an answer that then broke off', async () => {
    const misleading = ({ response }) => response.end(`{"metadata":{"continue":"stale"},"items":[${' '.repeat(2000)}`);
    const endsEarly = (exchange) => {
      exchange.url.searchParams.set('limit', '1');
      if (exchange.url.searchParams.get('continue') !== 'stale') return firstTimes(1, misleading)(exchange);
      return reply(exchange.response, 200, { metadata: {}, items: [] });
    };
    expectClean(await run(at(PODS, endsEarly)));
  });

  it('starts a list again after a 410, without its earlier pages', async () => {
    expectClean(
      await run(onLaterPages((exchange) => (exchange.attempt === 3 ? status(410)(exchange) : exchange.pass()))),
    );
    expectIncomplete(await run(onLaterPages(status(410))), 'HTTP 410');
  });

  it('stops at a repeated continue token', async () => {
    const repeat = ({ url, response }) =>
      reply(response, 200, { metadata: { continue: url.searchParams.get('continue') }, items: [] });
    expectIncomplete(await run(onLaterPages(repeat)), 'same continue token');
  });

  it('stops at pages without end', async () => {
    const endless = ({ attempt, response }) =>
      reply(response, 200, { metadata: { continue: `${attempt}` }, items: [] });
    expectIncomplete(await run(at(PODS, endless)), 'over 10000 pages');
  });

  it('stops at a 401 in mid-run, though other lists are waiting', async () => {
    const { status: code, stderr } = await run((exchange) => {
      if (exchange.url.pathname === PODS) return status(401)(exchange);
      return exchange.url.pathname.endsWith('/jobs') ? status(429, { 'retry-after': '30' })(exchange) : exchange.pass();
    });
    expect(code).to.equal(2);
    expect(stderr).to.include('the login failed');
  });

  it('does not try every list on a server that has gone', async () => {
    const failAfterDiscovery = (exchange) => (proxy.requests.length > 3 ? status(503)(exchange) : exchange.pass());
    const everyKind = ['-A', '--checks', 'labels-syntax'];
    await run(undefined, everyKind);
    const kinds = proxy.requests.length;
    expectIncomplete(await run(failAfterDiscovery, everyKind), 'Not everything could be read');
    expect(new Set(proxy.requests.map(({ path }) => path)).size).to.be.below(kinds / 2);
  });

  it('does not take a discovery answer without APIs for a cluster without them', async () => {
    const { status: code, stderr } = await run(at('/apis', ({ response }) => reply(response, 200, {})));
    expect(code).to.equal(2);
    expect(stderr).to.include('names no API');
  });

  for (const [form, accept] of [
    ['aggregated', undefined],
    ['older', 'application/json'],
  ]) {
    describe(`with the ${form} form of discovery`, () => {
      const olmAnswers = (code) => (exchange) =>
        exchange.url.pathname.startsWith('/apis/operators.coreos.com')
          ? status(code)(exchange)
          : exchange.pass(accept && !exchange.url.search ? { accept } : {});
      const operators = ['-n', 'ns1', '--checks', 'operator-install-mode-supported'];

      it('takes a 404 from OLM for its absence', async () => {
        const { report } = await run(olmAnswers(404), operators);
        expect(report.checks[0].status).to.equal('skipped');
        expect((await run(olmAnswers(404))).report.checks).to.eql(clean.checks);
      });

      it('does not take a 503 from OLM for its absence', async () =>
        expectIncomplete(await run(olmAnswers(503), operators), 'HTTP 503'));
    });
  }

  it('sees only GET requests, none for Secrets, and few connections, with every check on', async () => {
    for (const scope of [['-A'], ['-n', 'ns1', '-n', 'ns3']]) {
      await run(undefined, [...scope, '--checks', 'all']);
      expect(proxy.requests.map(({ path }) => path.split('/').at(-1)))
        .to.include('configmaps')
        .but.not.include('secrets');
      expect([...new Set(proxy.requests.map(({ method }) => method))]).to.eql(['GET']);
      expect(proxy.sockets.length).to.be.at.most(proxy.requests.length / 4);
    }
  });

  describe('and Ctrl-C', () => {
    it('leaves nothing while it reads', async () => {
      const place = await behind(at(PODS, () => child.kill('SIGINT')));
      const child = place.start(['snapshot', ...SELECTION, '--output', 'saved.jsonl']);
      expect((await once(child, 'close'))[0]).to.equal(130);
      expect(readdirSync(place.folder)).to.eql(['.kube']);
    });

    it('leaves the old file or the whole new one while it writes', async () => {
      const place = await behind();
      place.write('saved.jsonl.gz', 'old');
      const child = place.start(['snapshot', '-A', '--output', 'saved.jsonl.gz']);
      const watcher = watch(place.folder).once('change', () => child.kill('SIGINT'));
      await once(child, 'close');
      watcher.close();
      expect(readdirSync(place.folder).sort()).to.eql(['.kube', 'saved.jsonl.gz']);
      if (place.read('saved.jsonl.gz') !== 'old')
        expect((await place.run(['-f', 'saved.jsonl.gz'])).status).to.equal(1);
    });
  });
});

describe('an aggregated API that is down', () => {
  const plane = useEmptyCluster();
  before(() => loadObjects(plane, [clusterObject('v1', 'Namespace', 'shop'), pod('web')]));

  /** Its Service does not exist, so the API server has nowhere to send its requests. */
  async function register(group) {
    const service = { namespace: 'shop', name: 'absent' };
    const spec = { group, version: 'v1', service, groupPriorityMinimum: 100, versionPriority: 100 };
    await loadObjects(plane, [clusterObject('apiregistration.k8s.io/v1', 'APIService', `v1.${group}`, { spec })]);
    // Discovery learns of it a moment later.
    while (!(await plane.request('GET', '/apis')).body.groups.some(({ name }) => name === group)) await sleep(100);
    await sleep(1000);
  }
  const run = (checks) => workspace().run(['--kubeconfig', plane.kubeconfig, '-n', 'shop', '--checks', checks]);

  it('changes nothing if it serves metrics', async () => {
    await register('metrics.k8s.io');
    expect((await run('labels-syntax')).status).to.equal(0);
  });

  it('turns to error only the checks that read every kind, or look for pods in custom kinds', async () => {
    await register('widgets.example.com');
    const { status, report } = await run('labels-syntax,images-digest-pinned,operator-version-pinned');
    const [labels, images, operator] = ['labels', 'images', 'operator'].map((name) =>
      report.checks.find(({ suite }) => suite === name),
    );
    expect([status, labels.status, images.status, operator.status]).to.eql([3, 'error', 'error', 'skipped']);
    expect(labels.reason).to.include('widgets.example.com/v1 is unavailable');
  });
});
