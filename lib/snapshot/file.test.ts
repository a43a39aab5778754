import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { fixture } from '../../test/support/checks.ts';
import { workspace } from '../../test/support/command.ts';
import { parseConfig } from '../config/load.ts';
import { readFiles } from '../sources/files/read-files.ts';
import { UsageError } from '../support/errors.ts';
import { LIMITS } from '../support/limits.ts';
import { DamagedSnapshot, loadSnapshot, saveSnapshot } from './file.ts';

describe('a snapshot file', () => {
  const { path, write } = workspace();
  const replay = (content, name = 'copy.jsonl') => readFiles({ from: [write(name, content)], config: parseConfig({}) });
  const refusal = (...args) =>
    replay(...args).then(
      () => expect.fail('it was read'),
      (error) => error,
    );
  let snapshot, packed, text, lines;

  before(async () => {
    snapshot = await readFiles({ from: [fixture('olm-tenants.json')], config: parseConfig({}) });
    await saveSnapshot(snapshot, path('saved.jsonl.gz'));
    packed = readFileSync(path('saved.jsonl.gz'));
    text = gunzipSync(packed).toString();
    lines = text.trimEnd().split('\n');
  });

  it('holds all that was read', async () => expect(await loadSnapshot(path('saved.jsonl.gz'))).to.eql(snapshot));

  it('is known by its content, whatever its name or line ends', async () => {
    for (const content of [packed, text, `\uFEFF${text.replaceAll('\n', '\r\n')}`, text.trimEnd()])
      expect((await replay(content, 'download')).digest).to.equal(snapshot.digest);
  });

  for (const [damage, make, cause] of [
    ['is empty', () => '', 'it is empty'],
    ['ends within its header', () => text.slice(0, 20), 'line 1 is not JSON'],
    ['ends within a line', () => text.slice(0, -1000), 'is truncated'],
    ['lacks its last line', () => lines.slice(0, -1).join('\n'), 'last line is missing'],
    ['is gzipped and cut short', () => packed.subarray(0, -500), 'is truncated'],
    ['is gzipped and cut at once', () => packed.subarray(0, 30), 'is truncated'],
    ['lacks its header', () => lines.slice(1).join('\n'), 'no snapshot header'],
    ['lacks an object', () => lines.toSpliced(5, 1).join('\n'), 'but was saved with'],
    ['has a changed object', () => text.replace(':latest', ':1.0.0'), 'does not match its digest'],
    ['has a changed header', () => text.replace('"takenAt":"2', '"takenAt":"1'), 'does not match its digest'],
    ['has two lines swapped', () => lines.toSpliced(1, 2, lines[2], lines[1]).join('\n'), 'does not match its digest'],
    ['was reformatted', () => JSON.stringify(JSON.parse(lines[0]), null, 2), 'line 1 is not JSON'],
    ['has a second one appended', () => text + text, 'does not belong'],
    [
      'has a line without end',
      () => gzipSync(text + 'x'.repeat(LIMITS.snapshotLineBytes + 1), { level: 1 }),
      'longer than 64 MiB',
    ],
  ]) {
    it(`is refused when it ${damage}`, async () => {
      const error = await refusal(make());
      expect(error).to.be.instanceOf(DamagedSnapshot);
      expect(error.message).to.include(cause);
    });
  }

  it('of a newer format asks for an upgrade', async () => {
    for (const newer of [
      text.replace(/"format":\d+/, '"format":99'),
      text.replace('kube-certify/v1', 'kube-certify/v2'),
    ]) {
      const error = await refusal(newer);
      expect(error).to.be.instanceOf(UsageError).and.not.be.instanceOf(DamagedSnapshot);
      expect(error.message).to.include('Upgrade kube-certify');
    }
  });

  it('is not confused with objects, one to a line', async () =>
    expect((await replay('{"apiVersion":"v1","kind":"Pod","metadata":{"name":"a"}}\n')).entries).to.have.length(1));
});
