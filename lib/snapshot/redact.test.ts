import { expect } from 'chai';
import fc from 'fast-check';
import { recording } from '../../test/support/checks.ts';
import { object, PINNED, pod } from '../../test/support/objects.ts';
import { redact } from './redact.ts';

const SECRET = 'hunter2';
const redacted = (original) => {
  const copy = structuredClone(original);
  redact(copy);
  return copy;
};
const withEnv = (name, value) => pod('a', {}, { env: [{ name, value }] });
const withArgs = (...args) => pod('a', {}, { args });
const withAnnotation = (key, value) => pod('a', {}, {}, { annotations: { [key]: value } });
const custom = (spec) => object('example.com/v1', 'Database', 'a', { spec });
const event = (message) => object('v1', 'Event', 'a', { message });

describe('redaction', () => {
  const pem = `-----BEGIN RSA PRIVATE KEY-----\n${SECRET}\n-----END RSA PRIVATE KEY-----`;
  const holders = {
    'Secret data': [
      object('v1', 'Secret', 'a', { data: { a: SECRET }, stringData: { b: SECRET } }),
      object('v1', 'Secret', 'a', { metadata: { annotations: { 'example.com/copy': SECRET } } }),
      custom({ manifests: [object('v1', 'Secret', 'a', { data: { a: SECRET } })] }),
    ],
    'Secrets whose kind or fields are in the wrong case': [
      object('v1', 'secret', 'a', { data: { a: SECRET } }),
      object('v1', 'Secret', 'a', { stringdata: { a: SECRET } }),
      object('v1', 'Secrets', 'a', { spec: { data: { a: SECRET } }, metadata: { data: { a: SECRET } } }),
    ],
    'logins before an @': [
      `smtp://me@example.com:${SECRET}@smtp.example.com:587`,
      `me:${SECRET}@proxy:3128`,
      `//me:${SECRET}@proxy`,
      `:${SECRET}@cache:6379`,
      `https://${SECRET}:x-oauth-basic@example.com`,
      `jdbc:oracle:thin:scott/${SECRET}@db:1521/x`,
      `scott/${SECRET}@ORCL`,
      `sqlplus -s scott/${SECRET}@orders`,
    ].flatMap((value) => [withEnv('A', value), withEnv('TOOL_IMAGE', value), custom({ image: value })]),
    'the addresses of repositories': [
      `${SECRET}`,
      `${SECRET}:`,
      `me:it's-${SECRET}`,
      `me:"${SECRET}" too`,
      `me:12/${SECRET}`,
      `me:a@b#${SECRET}`,
      `me@example.com:${SECRET}`,
    ].flatMap((login) =>
      ['https', 'oci', 'git::https'].map((scheme) => custom({ repoURL: `${scheme}://${login}@git.example.com/a.git` })),
    ),
    'patches that stand as text': [
      `kind: Secret\nmetadata: {name: db}\ndata:\n  a: ${SECRET}\n`,
      `- {op: add, path: /stringData/a, value: ${SECRET}}`,
      `[{"op": "add", "value": "${SECRET}", "path": "/spec/values/db/password"}]`,
    ].map((patch) => custom({ patches: [{ patch }] })),
    'misspelt keys': [
      ...['vaule', 'VALUE', 'values', 'valueFrom', 'content'].map((key) =>
        pod('a', {}, { env: [{ name: 'DB_PASSWORD', [key]: SECRET }] }),
      ),
      pod('a', {}, { env: [{ nmae: 'DB_PASSWORD', value: SECRET }] }),
      custom({ params: [{ name: 'token', valeu: SECRET }], pasword: SECRET, clientSecert: SECRET }),
      object('v1', 'Secert', 'a', { data: { a: SECRET } }),
      object('v1', 'Secret', 'a', { strngData: { a: SECRET }, login: SECRET }),
      object('v1', 'ConfigMap', 'a', { dtaa: { a: SECRET } }),
    ],
    'names without separators': ['DBPASS', 'ENCRYPTIONKEY', 'MYSQLPWD', 'BASICAUTH', 'DBPASSPROD'].map((name) =>
      withEnv(name, SECRET),
    ),
    'maps and pairs': [
      custom({ values: `secrets:\n  stripe: ${SECRET}\n`, secretEnv: { A: SECRET } }),
      custom({ parameters: [{ ParameterKey: 'DBPassword', ParameterValue: SECRET }] }),
      custom({ secrets: { stripe: SECRET }, credentials: { db: { admin: SECRET } } }),
      custom({ extraEnv: { API_KEY_PROD: SECRET }, env: [{ key: 'DB_PASSWORD', value: SECRET }] }),
    ],
    'ConfigMap entries that look like images': [
      object('v1', 'ConfigMap', 'a', {
        data: { LOGIN: `me:${SECRET}`, RELATED_IMAGE_AUTH: `me:${SECRET}`, IMAGES: `quay.io/a/b:1 ${SECRET}` },
      }),
    ],
    'ConfigMap data': [object('v1', 'ConfigMap', 'a', { data: { a: SECRET }, binaryData: { b: SECRET } })],
    'env values': [
      ...[
        'DB_PASS',
        'PGPASSWORD',
        'apiKey',
        'AWS_SECRET_ACCESS_KEY',
        'GITHUB_TOKEN_2',
        'SENTRY_DSN',
        'IMAGE_PULL_PASSWORD',
      ].map((name) => withEnv(name, SECRET)),
      withEnv('JAVA_OPTS', `-Xmx1g -Ddb.password=${SECRET} -server`),
      withEnv('DB', `Server=db;User Id=sa;Password=${SECRET};`),
      withEnv('DB', `app:${SECRET}@tcp(db:3306)/shop`),
      withEnv('SETTINGS', `{"db": {"password": "${SECRET}"}}`),
      withEnv('SIGNER', pem),
      withEnv('A', `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${SECRET}`),
      withEnv('A', `ghp_${SECRET.repeat(5)}`),
    ],
    URLs: [
      `postgres://app:${SECRET}@db/shop`,
      `redis://:${SECRET}@cache`,
      `amqp://app:p@ss/${SECRET}@queue`,
      `https://example.com/?a=1&access_token=${SECRET}`,
    ].map((url) => withEnv('URL', url)),
    flags: [
      withArgs(`--db-password=two ${SECRET}`),
      withArgs('--token', SECRET),
      withArgs('--requirepass', SECRET),
      withArgs('-u', `admin:${SECRET}`),
      withArgs('-c', `PGPASSWORD='a ${SECRET}' psql; run --api-key ${SECRET}`),
      withArgs('-c', `curl -u admin:${SECRET} -H "Authorization: Bearer ${SECRET}" example.com`),
      withArgs(`redis-cli -a ${SECRET} ping`),
      withArgs('redis-cli', '-a', SECRET),
      withArgs('mysql', '-uroot', `-p${SECRET}`),
      withArgs('-c', `mysql -uroot -p${SECRET} shop`),
      pod('a', {}, { livenessProbe: { httpGet: { httpHeaders: [{ name: 'Authorization', value: SECRET }] } } }),
    ],
    annotations: [
      withAnnotation('kubectl.kubernetes.io/last-applied-configuration', SECRET),
      withAnnotation('kapp.k14s.io/original', JSON.stringify(withEnv('DB_PASS', SECRET))),
      withAnnotation('example.com/api-token', SECRET),
    ],
    'custom resources': [
      custom({ auth: { adminPassword: SECRET, client_secret: SECRET, licenseKey: SECRET } }),
      custom({ password: { value: SECRET }, tokens: [SECRET] }),
      custom({ env: { DB_PASS_OLD: SECRET }, params: [{ name: 'git.token', value: SECRET }] }),
      custom({ values: `db:\n  password: two ${SECRET}\n  host: db\n` }),
      custom({ values: `db:\n  password: |\n    ${SECRET}\n  host: db\n` }),
      custom({ values: `env:\n- name: DB_PASS\n  value: ${SECRET}\n` }),
      custom({ tls: { key: pem }, file: Buffer.from('-----BEGIN ').toString('base64').slice(0, 14) + SECRET }),
      custom({ storage: { files: [{ contents: { source: `data:,${SECRET}` } }] } }),
    ],
    messages: [event(`dial postgres://app:${SECRET}@db failed`), event(`bad dsn host=db password=${SECRET}`)],
  };
  for (const [what, objects] of Object.entries(holders)) {
    it(`takes credentials out of ${what}`, () => {
      for (const holder of objects) expect(JSON.stringify(redacted(holder))).not.to.include(SECRET);
    });
  }

  it('takes a password that is a number', () =>
    expect(redacted(custom({ password: 271828, port: 5432 })).spec).to.eql({ password: '[redacted]', port: 5432 }));

  it('keeps the text around a credential', () => {
    const script = `run --password "${SECRET}" --sidecar-image=${PINNED}`;
    expect(redacted(withArgs(script))).to.eql(withArgs(script.replace(SECRET, '[redacted]')));
    expect(redacted(event(`skylark: https://me:${SECRET}@git`)).message).to.equal('skylark: https://me:[redacted]@git');
  });

  it('leaves all that checks read', () => {
    const keys = { 'example.com/token': 'a', password: 'b' };
    for (const original of [
      ...['AGENT_IMAGE', 'TOKEN_REFRESHER_IMAGE', 'RELATED_IMAGE_AUTH'].map((name) => withEnv(name, 'agent')),
      withEnv('OAUTH_TOKEN_PROXY', PINNED.replace('app', 'team/app')),
      ...['SSL_PASSTHROUGH', 'PASSIVE_PORTS', 'BYPASS_CACHE'].map((name) => withEnv(name, 'a')),
      ...[
        'ssh://git@example.com/a.git',
        'oci://r:5000/a@sha256:12',
        'https://example.com/a@v1',
        'https://example.com:8443/a@main',
      ].map((url) => custom({ url })),
      withArgs('install', 'team/app@main', 'team/app@HEAD'),
      withEnv('SECRET_IMAGES', 'quay.io/a/b:1,quay.io/a/c:2'),
      withArgs('--token-image=agent:latest', '--auth-proxy-image', 'proxy', '--auth', `--sidecar-image=${PINNED}`),
      withArgs('-c', 'run --secret-sync-image agent:1 --auth-image=proxy'),
      pod('a', { nodeSelector: keys, tolerations: [{ key: 'example.com/token', value: 'a' }] }, {}, { labels: keys }),
      pod('a', { topologySpreadConstraints: [{ topologyKey: 'zone', matchLabelKeys: ['a'] }] }),
      pod('a', { automountServiceAccountToken: false }, { resources: { requests: keys, limits: keys } }),
      withAnnotation('container.apparmor.security.beta.kubernetes.io/token', 'unconfined'),
      withAnnotation('k8s.v1.cni.cncf.io/networks', '[ {"name": "token"} ]'),
      object('v1', 'ConfigMap', 'a', { data: { AGENT_IMAGE: 'agent:1', proxy: 'quay.io/a/proxy:1' } }),
      custom({ auth: { image: 'auth:1', securityContext: { procMount: 'Unmasked' } } }),
      object('v1', 'ResourceQuota', 'a', { spec: { hard: { secrets: '10' } } }),
      object('rbac.authorization.k8s.io/v1', 'Role', 'a', { rules: [{ resources: ['secrets'], verbs: ['get'] }] }),
      custom({ selector: 'example.com/token=a', image: 'auth:latest', secretName: 'a' }),
      event('secret: skylark-tls not found; token=<nil> password=%!s(MISSING)'),
      event(`Pulling https://registry.example.com:5000/team/${PINNED}`),
      ...recording().filter(
        ({ kind, metadata }) =>
          !['Secret', 'ConfigMap'].includes(kind) && !JSON.stringify(metadata).includes('last-applied'),
      ),
    ]) {
      expect(redacted(original)).to.eql(original);
    }
  });

  it('changes nothing the second time', () => {
    const part = fc.constantFrom(
      'password',
      '--token',
      '=',
      ': ',
      ' ',
      '"',
      "'",
      '\n',
      '://',
      '@',
      ':',
      'x',
      '{',
      '}',
      '|',
    );
    fc.assert(
      fc.property(fc.array(fc.string({ unit: part }), { maxLength: 3 }), (args) => {
        const once = redacted(withArgs(...args));
        expect(redacted(once)).to.eql(once);
      }),
      { seed: 20, numRuns: 500 },
    );
  });
});
