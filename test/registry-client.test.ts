import { chmodSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { parseConfig } from '../lib/config/load.ts';
import { parseImage } from '../lib/kubernetes/images/image-reference.ts';
import { Registries } from '../lib/sources/registry/registries.ts';
import { LOGIN } from '../scripts/local-registry.ts';
import { issue } from './support/certificates.ts';
import { workspace } from './support/command.ts';
import { DIGEST } from './support/objects.ts';
import { reply, tunnelProxy } from './support/proxies.ts';
import { frontOf, useRegistry } from './support/registry.ts';

const WEB = 'shop/web:1.0';
const BASIC = btoa(`${LOGIN.user}:${LOGIN.password}`);

function setEnvironment(variables) {
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, variables);
}

describe('the registry client', () => {
  const platforms = ['linux/amd64', 'linux/arm/v7', 'unknown/unknown'];
  const open = useRegistry({ [WEB]: { platforms, config: { User: '1000' } }, 'hub/library/nginx:1': {} });
  const locked = useRegistry({ [WEB]: {} }, { withLogin: true });
  const original = { ...process.env };
  let home;
  let servers;

  beforeEach(() => {
    home = workspace();
    servers = [];
    setEnvironment({ PATH: `${home.path('bin')}:${original.PATH}`, HOME: home.folder });
  });
  afterEach(() => {
    setEnvironment(original);
    for (const server of servers) server.close();
  });

  const front = async (intercept, tls) => servers[servers.push(await frontOf(open, intercept, tls)) - 1];
  const login = (settings, file = '.docker/config.json') => home.write(file, JSON.stringify(settings));
  const helper = (script) => chmodSync(home.write('bin/docker-credential-vault', `#!/bin/sh\n${script}\n`), 0o755);

  async function askAll(references, { topic = 'digest', timeout, ...images } = {}) {
    const registries = new Registries(parseConfig({ images }).images, timeout);
    const answers = await registries.answerAll(references.map((text) => ({ topic, image: parseImage(text) })));
    expect(JSON.stringify(answers)).not.to.include(BASIC).and.not.include(LOGIN.password);
    return answers.map(([, answer]) => answer);
  }
  const ask = async (reference, options) => (await askAll([reference], options))[0];
  const foundIn = (registry, name = WEB) => ({ found: { digest: registry.pushed[name].digest } });

  describe('on names', () => {
    it('gives the digest of the index, with one HEAD however often it is asked', async () => {
      const { host, requests } = await front();
      expect(await askAll([`${host}/${WEB}`, `${host}/${WEB}`])).to.eql([foundIn(open), foundIn(open)]);
      expect(requests.map(({ method }) => method)).to.eql(['HEAD']);
    });

    it('tells an absent tag, digest and repository', async () => {
      const answers = await askAll(['shop/web:9', `shop/web@${DIGEST}`, 'gone:1'].map(open.tagged));
      expect(answers.map(({ isAbsent }) => isAbsent)).to.eql([true, true, true]);
    });

    it('takes no attestation for a platform', async () => {
      const { found } = await ask(open.tagged(WEB), { topic: 'builds' });
      expect(found.builds.map(({ platform, user }) => [platform.architecture, platform.variant, user])).to.eql([
        ['amd64', undefined, '1000'],
        ['arm', 'v7', '1000'],
      ]);
    });

    it("asks a mirror for Docker Hub's full name", async () => {
      const mirrors = [{ from: 'docker.io', to: `${open.host}/hub` }];
      expect(await ask('nginx:1', { mirrors })).to.eql(foundIn(open, 'hub/library/nginx:1'));
    });

    it('contacts no registry outside images.allowedRegistries', async () => {
      const { host, requests } = await front();
      const allowedRegistries = [open.host, `${host}/sho`];
      const [outside, inside] = await askAll([`${host}/${WEB}`, open.tagged(WEB)], { allowedRegistries });
      expect([requests, inside]).to.eql([[], foundIn(open)]);
      expect(outside.missing).to.include('outside images.allowedRegistries');
    });
  });

  describe('on logins', () => {
    it('names both causes of a denial, which is not an absence', async () => {
      const { missing, isAbsent } = await ask(locked.tagged(WEB));
      expect(missing).to.match(/does not exist, or it needs a login/);
      expect(isAbsent).to.equal(undefined);
      login({ auths: { [locked.host]: { username: 'ada', password: 'wrong' } } });
      expect((await ask(locked.tagged(WEB))).missing).to.include('the stored login may not pull it');
    });

    it("takes Docker's file", async () => {
      login({ auths: { [`http://${locked.host}/v1/`]: { auth: BASIC } } });
      expect(await ask(locked.tagged(WEB))).to.eql(foundIn(locked));
    });

    it("takes Podman's file, by the longest path", async () => {
      const auths = { [locked.host]: { auth: btoa('a:b') }, [`${locked.host}/shop`]: { auth: BASIC } };
      login({ auths }, '.config/containers/auth.json');
      expect(await ask(locked.tagged(WEB))).to.eql(foundIn(locked));
    });

    it('asks a credential helper', async () => {
      login({ credHelpers: { [locked.host]: 'vault' } });
      helper(`[ "$(cat)" = ${locked.host} ] && echo '{"Username": "ada", "Secret": "${LOGIN.password}"}'`);
      expect(await ask(locked.tagged(WEB))).to.eql(foundIn(locked));
    });

    it('reads public images though the helper is broken, and names it for the others', async () => {
      login({ credsStore: 'vault' });
      helper(`echo ${LOGIN.password}; exit 1`);
      const [publicImage, privateImage] = await askAll([open.tagged(WEB), locked.tagged(WEB)]);
      expect(publicImage).to.eql(foundIn(open));
      expect(privateImage.missing).to.include('"docker-credential-vault" failed');
    });

    async function withTokens(grant) {
      const service = await front(async ({ url, request, response }) => {
        const form = request.method === 'POST' ? new URLSearchParams(await text(request)) : url.searchParams;
        const isGranted =
          form.get('scope') === 'repository:shop/web:pull' && grant(request.headers.authorization, form);
        reply(response, isGranted ? 200 : 401, { token: 't0ken' });
      });
      const challenge = { 'www-authenticate': `Bearer realm="http://${service.host}/token",service="shop"` };
      const registry = await front(({ request, response, pass }) =>
        request.headers.authorization === 'Bearer t0ken' ? pass() : reply(response, 401, {}, challenge),
      );
      return { service, host: registry.host };
    }

    it('trades the login for one Bearer token', async () => {
      const { service, host } = await withTokens((header) => header === `Basic ${BASIC}`);
      login({ auths: { [host]: { auth: BASIC } } });
      const [present, absent] = await askAll([`${host}/${WEB}`, `${host}/shop/web:9`]);
      expect([present, absent.isAbsent, service.requests.length]).to.eql([foundIn(open), true, 1]);
    });

    it('trades an identity token', async () => {
      const { host } = await withTokens((_, form) => form.get('refresh_token') === 'refresh');
      login({ auths: { [host]: { identitytoken: 'refresh' } } });
      expect(await ask(`${host}/${WEB}`)).to.eql(foundIn(open));
    });

    it('reads a public image though the login has run out', async () => {
      const { host } = await withTokens((header) => header === undefined);
      login({ auths: { [host]: { auth: BASIC } } });
      expect(await ask(`${host}/${WEB}`)).to.eql(foundIn(open));
    });

    it('sends no credential along a redirect', async () => {
      const storage = await front();
      const { host } = await front(({ url, request, response }) =>
        request.headers.authorization
          ? reply(response, 307, '', { location: `http://${storage.host}${url.pathname}` })
          : reply(response, 401, {}, { 'www-authenticate': 'Basic realm="shop"' }),
      );
      login({ auths: { [host]: { auth: BASIC } } });
      expect(await ask(`${host}/${WEB}`)).to.eql(foundIn(open));
      expect(storage.requests.map(({ headers }) => headers.authorization)).to.eql([undefined]);
    });

    it('answers the challenge at the end of a redirect, without the first login', async () => {
      const target = await front(({ url, request: { headers }, response, pass }) => {
        if (url.pathname === '/token') return reply(response, 200, { token: url.searchParams.get('scope') });
        if (headers.authorization === 'Bearer repository:shop/web:pull') return pass();
        reply(response, 401, {}, { 'www-authenticate': `Bearer realm="http://${headers.host}/token"` });
      });
      const { host } = await front(({ url, response }) =>
        reply(response, 307, '', { location: `http://${target.host}${url.pathname.replace('/web/', '/shop/web/')}` }),
      );
      login({ auths: { [host]: { auth: BASIC } } });
      expect(await ask(`${host}/web:1.0`)).to.eql(foundIn(open));
      expect(JSON.stringify(target.requests)).not.to.include(BASIC);
    });

    it("takes DOCKER_AUTH_CONFIG before Docker's file", async () => {
      login({ auths: { [locked.host]: { auth: btoa('old:login') } } });
      process.env.DOCKER_AUTH_CONFIG = JSON.stringify({ auths: { [locked.host]: { auth: BASIC } } });
      expect(await ask(locked.tagged(WEB))).to.eql(foundIn(locked));
    });
  });

  describe('on the way there', () => {
    it("goes through the proxy, and trusts the authority in Docker's certs.d", async () => {
      issue(home.folder, 'ca');
      issue(home.folder, 'server', { issuer: 'ca', extensions: ['subjectAltName=DNS:registry.test'] });
      const tls = { cert: readFileSync(home.path('server.crt')), key: readFileSync(home.path('server.key')) };
      const proxy = await tunnelProxy({ server: `https://${(await front(undefined, tls)).host}` });
      servers.push(proxy);
      process.env.HTTPS_PROXY = `http://${proxy.address}`;
      expect((await ask(`registry.test/${WEB}`)).missing).to.include('certs.d/registry.test/ca.crt');
      home.write('.docker/certs.d/registry.test/ca.crt', home.read('ca.crt'));
      expect(await ask(`registry.test/${WEB}`)).to.eql(foundIn(open));
    });

    it('has a few requests open at a time', async () => {
      let [pending, most] = [0, 0];
      const { host } = await front(({ response }) => {
        most = Math.max(most, ++pending);
        setTimeout(() => {
          pending -= 1;
          reply(response, 404);
        }, 20);
      });
      await askAll(Array.from({ length: 30 }, (_, tag) => `${host}/shop/web:${tag}`));
      expect(most).to.be.within(1, 8);
    });
  });

  describe('on faults', () => {
    it('tries again after a rate limit, unless that is far off', async () => {
      const limited = (wait) =>
        front(({ count, response, pass }) => (count > 1 ? pass() : reply(response, 429, {}, { 'retry-after': wait })));
      expect(await ask(`${(await limited('1')).host}/${WEB}`)).to.eql(foundIn(open));
      expect((await ask(`${(await limited('3600')).host}/${WEB}`)).missing).to.include('its rate limit was reached');
    });

    const isGet = (request, kind) => request.method === 'GET' && request.url.includes(`/${kind}/`);
    for (const [fault, cause, intercept] of [
      ['a manifest that is not its digest', 'does not have that digest', (r) => isGet(r, 'manifests') && '{}'],
      ['a config that is not its digest', 'does not have that digest', (r) => isGet(r, 'blobs') && '{}'],
      ['an endless manifest', 'larger than the limit', (r) => isGet(r, 'manifests') && ' '.repeat(5 * 2 ** 20)],
      ['a web page', 'no OCI or Docker manifest', () => '<html>'],
    ]) {
      it(`believes nothing of ${fault}`, async () => {
        const { host } = await front(({ request, response, pass }) =>
          intercept(request) ? reply(response, 200, intercept(request)) : pass(),
        );
        const { missing, isAbsent } = await ask(`${host}/${WEB}`, { topic: 'builds' });
        expect([missing.includes(cause), isAbsent], missing).to.eql([true, undefined]);
      });
    }

    it('gives up on a registry that never answers', async () => {
      const { host } = await front(() => {});
      expect((await ask(`${host}/${WEB}`, { timeout: 100 })).missing).to.match(/no complete answer|timed out/);
    });
  });
});
