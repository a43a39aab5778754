import { expect } from 'chai';
import { remoteOf } from './git-remote.ts';
import { HostGuard, mirrorOf, withoutLogin } from './hosts.ts';

// Nothing here opens a connection or looks up a name.
describe('the hosts of --fetch', () => {
  const checking =
    (address, allow = []) =>
    () =>
      new HostGuard(allow).check(new URL(address));

  it('are never link-local or a metadata service, however the address is spelt', () => {
    for (const host of [
      '169.254.169.254',
      '2852039166',
      '0xa9.0xfe.1.1',
      '[::ffff:169.254.0.1]',
      '[fe80::1]',
      '[fd00:ec2::254]',
      '100.100.100.200',
      'Metadata.Google.Internal.',
    ])
      expect(checking(`http://${host}/`, ['*']), host).to.throw('never fetched');
    for (const host of ['169.253.0.1', '10.0.0.1', '[fd00::1]', 'charts.example.com']) checking(`https://${host}/`)();
  });

  it('are never a name that leads to such an address', async () => {
    const guardWith = (...addresses) =>
      new HostGuard([], (host, options, done) =>
        done(
          null,
          addresses.map((address) => ({ address })),
        ),
      );
    const url = new URL('https://charts.example.com');
    await guardWith('192.0.2.1').checkAddresses(url);
    const refusal = await guardWith('192.0.2.1', '169.254.169.254')
      .checkAddresses(url)
      .catch((error) => error);
    expect(refusal.message).to.include('never fetched');
  });

  it('are told apart by name and port', () => {
    const allow = ['*.Example.com', 'mirror.test:8443', 'any.test:*'];
    for (const url of [
      'https://a.example.com',
      'ssh://git@a.example.com:22/b',
      'https://mirror.test:8443',
      'http://any.test',
      'http://any.test:1',
    ])
      checking(url, allow)();
    for (const url of [
      'https://example.com',
      'https://a.example.com:444',
      'https://a.example.com.test',
      'https://mirror.test',
      'https://a.example.com@b.test',
    ])
      expect(checking(url, allow), url).to.throw('not in fetch.allow');
  });

  it('are the same to Git as to the guard', () => {
    expect(remoteOf('git@git.example.com:shop/a.git').url.host).to.equal('git.example.com');
    expect(remoteOf('https://a.test\\@b.test/c').remote).to.equal('https://a.test/@b.test/c');
    for (const address of [
      'ssh://b.test%2f@a.test/c',
      'ssh://-oProxyCommand=x/c',
      'ext::sh',
      '--upload-pack=x',
      '../a.git',
    ])
      expect(() => remoteOf(address), address).to.throw('never fetched');
  });

  it('give way to the nearest mirror', () => {
    const sources = [
      { url: 'oci://a.test/shop', mirror: 'oci://m.test/all/' },
      { url: 'oci://a.test/shop/web/', mirror: 'oci://m.test/web' },
      { url: 'https://a.test/b.git', mirror: 'https://m.test/b.git' },
      { url: 'https://a.test/c', mirror: 'https://m.test/c' },
      { url: 'https://a.test/local', path: '.' },
    ];
    for (const [address, asked] of [
      ['oci://a.test/shop/db', 'oci://m.test/all/db'],
      ['oci://a.test/shop/web', 'oci://m.test/web'],
      ['oci://a.test/shopping', 'oci://a.test/shopping'],
      ['https://a.test/b', 'https://m.test/b.git'],
      ['https://a.test/b.git', 'https://m.test/b.git'],
      ['https://a.test/c/d.git', 'https://m.test/c/d.git'],
      ['https://a.test/local', 'https://a.test/local'],
    ])
      expect(mirrorOf(address, sources)).to.equal(asked);
  });

  it('are named without their login', () => {
    expect(withoutLogin('https://t0ken@a.test/b?token=s3cretvalue')).to.equal('https://a.test/b?token=[redacted]');
  });
});
