// Files that earlier releases wrote. Each must open whole in this one.
import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect } from 'chai';
import { loadConfig } from '../lib/config/load.ts';
import { loadSnapshot, saveSnapshot } from '../lib/snapshot/file.ts';
import { FORMAT_NAMES } from '../reports/index.ts';
import { fixture } from './support/checks.ts';
import { workspace } from './support/command.ts';

/** Later releases may add fields, but must keep each that was there. */
function expectToKeep(now, then, path = '') {
  if (typeof then !== 'object' || then === null) return expect(now, path).to.equal(then);
  if (Array.isArray(then)) expect(now, path).to.have.length(then.length);
  for (const key of Object.keys(then)) expectToKeep(now?.[key], then[key], `${path}/${key}`);
}

for (const release of readdirSync(fixture('releases'))) {
  const file = (name) => fixture(`releases/${release}/${name}`);
  const unpacked = (name) => gunzipSync(readFileSync(file(name))).toString();

  describe(`the files of release ${release}`, () => {
    it('has a config whose keys mean what they meant', () =>
      expectToKeep(loadConfig(file('config.yaml')), JSON.parse(readFileSync(file('config.loaded.json'), 'utf8'))));

    for (const source of readdirSync(file('')).flatMap((name) => /^(\w+)\.snapshot/.exec(name)?.[1] ?? [])) {
      const snapshotName = `${source}.snapshot.jsonl.gz`;
      const reportText = unpacked(`${source}.report.json.gz`);
      const report = JSON.parse(reportText);

      it(`has a snapshot of ${source} that keeps its objects and its digest`, async () => {
        const { entries, digest } = await loadSnapshot(file(snapshotName));
        const lines = unpacked(snapshotName).trim().split('\n').slice(1, -1);
        expectToKeep(
          entries,
          lines.map((line) => JSON.parse(line)),
        );
        const objects = entries.filter(({ fact }) => !fact);
        expect([digest, objects.length]).to.eql([report.snapshot.digest, report.snapshot.objects]);
      });

      it(`has a snapshot of ${source} that can be saved again as it was`, async () => {
        const { path, read } = workspace();
        await saveSnapshot(await loadSnapshot(file(snapshotName)), path('again.jsonl'));
        expect(read('again.jsonl')).to.equal(unpacked(snapshotName));
      });

      it(`has a report on ${source} that renders in every format, and loses nothing`, async () => {
        const { cli, read } = workspace({ 'old.json': reportText });
        const { status, stderr } = await cli(['report', 'old.json', '--format', FORMAT_NAMES.join(), '-o', 'new']);
        expect(status, stderr).to.equal(0);
        expectToKeep(JSON.parse(read('new/report.json')), report);
      });

      it(`has a report on ${source} that still serves as a baseline for its checks`, async () => {
        const { run } = workspace({ 'old.json': reportText, 'config.json': JSON.stringify(report.config) });
        const checks = report.checks.map(({ id }) => id).join();
        const flags = ['--config', 'config.json', '--checks', checks, '--baseline', 'old.json'];
        const { status, stdout } = await run(['--from', file(snapshotName), ...flags]);
        expect(report.verdict).to.equal('not-certified');
        expect(stdout).to.match(/ 0 new, .* [1-9]\d+ unchanged/);
        // An earlier snapshot of a cluster lacks lists that today's checks need.
        expect(source === 'files' ? [0] : [0, 3], stdout).to.include(status);
      });
    }
  });
}
