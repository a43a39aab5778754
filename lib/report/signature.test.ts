import { rmSync } from 'node:fs';
import { expect } from 'chai';
import { workspace } from '../../test/support/command.ts';
import { keyFiles } from '../../test/support/keys.ts';
import { cleanReport, mixedReport, reportOn } from '../../test/support/reports.ts';
import { loadPublicKey, loadSigningKey } from './keys.ts';
import { signatureFault, testResultOf, writeSignature } from './signature.ts';

describe('a signature', () => {
  const { path, read, write } = workspace({
    ...keyFiles('ours', undefined, undefined, 'sesame'),
    ...keyFiles('other', 'ed25519', {}),
    ...keyFiles('weak', 'rsa', { modulusLength: 1024 }),
    'cosign.key':
      '-----BEGIN ENCRYPTED SIGSTORE PRIVATE KEY-----\ne30=\n-----END ENCRYPTED SIGSTORE PRIVATE KEY-----\n',
    'empty.pem': '',
  });
  const faultBy = (key) => signatureFault(loadPublicKey(path(key)), path('report.json'), ['report.html']);
  beforeEach(() =>
    writeSignature(
      loadSigningKey(path('ours.pem'), 'sesame'),
      [write('report.json', '{}'), write('report.html', 'Not certified')],
      testResultOf(cleanReport(), 'sha256:00'),
    ),
  );

  it('holds for its key alone', async () => {
    expect(await faultBy('ours.pub')).to.equal(undefined);
    expect(await faultBy('other.pub')).to.include('not signed with this key');
  });

  it('does not hold for a changed file', async () => {
    write('report.json', '{} ');
    expect(await faultBy('ours.pub')).to.include('not the file that was signed');
  });

  it('does not hold for a changed page beside it, and needs none', async () => {
    write('report.html', 'Certified');
    expect(await faultBy('ours.pub')).to.include('report.html is not the file that was signed');
    rmSync(path('report.html'));
    expect(await faultBy('ours.pub')).to.equal(undefined);
  });

  it('says how many findings were waived', () =>
    expect(
      testResultOf(reportOn(['a'], ['a-bad1', 'a-bad2'], { waivers: [{ check: 'a', reason: 'r' }] }), ''),
    ).to.include({ result: 'PASSED', waivedFindings: 2 }));

  it('does not hold when it was changed, cut short or lost', async () => {
    const bundle = JSON.parse(read('report.sigstore.json'));
    bundle.dsseEnvelope.payload = btoa(atob(bundle.dsseEnvelope.payload).replace('PASSED', 'FAILED'));
    write('report.sigstore.json', JSON.stringify(bundle));
    expect(await faultBy('ours.pub')).to.include('was edited');
    write('report.sigstore.json', '{"dsse');
    expect(await faultBy('ours.pub')).to.include('no Sigstore bundle');
    expect(await signatureFault(loadPublicKey(path('ours.pub')), write('unsigned.json', '{}'), [])).to.include(
      'not signed',
    );
  });

  it('says PASSED only of a certified run', () => {
    const results = [cleanReport(), mixedReport(), reportOn(['errs'], ['errs-unseen'])].map((report) =>
      testResultOf(report, ''),
    );
    expect(results.map(({ result }) => result)).to.eql(['PASSED', 'FAILED', 'FAILED']);
    expect(results[1]).to.deep.include({ failedTests: ['fails', 'errs'], warnedTests: ['advises'] });
  });

  it('says of a change how many units it left out, and PASSED only if the change is certified too', () => {
    const resultOf = (verdict) => testResultOf({ ...cleanReport(), change: { verdict, units: { unchanged: 9 } } }, '');
    expect(resultOf('certified')).to.include({ result: 'PASSED', unchangedUnits: 9 });
    expect(resultOf('incomplete').result).to.equal('FAILED');
  });

  it('takes a key that was saved on Windows', () => {
    const file = write('windows.pem', `\uFEFF${read('other.pem').replaceAll('\n', '\r\n')}`);
    expect(loadSigningKey(file).asymmetricKeyType).to.equal('ed25519');
  });

  for (const [file, passphrase, message] of [
    ['ours.pem', '', 'Put its passphrase into KUBE_CERTIFY_KEY_PASSPHRASE'],
    ['ours.pem', 'wrong', 'does not open with the passphrase'],
    ['ours.pub', '', 'is a public key'],
    ['weak.pem', '', 'RSA of 2048'],
    ['cosign.key', 'sesame', 'cosign attest-blob'],
    ['empty.pem', '', 'is no private key'],
    ['absent.pem', '', 'no such file'],
  ]) {
    it(`is refused with "${message}"`, () => expect(() => loadSigningKey(path(file), passphrase)).to.throw(message));
  }
});
