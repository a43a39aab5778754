import { dirname } from 'node:path';
import { expect } from 'chai';
import { locateProgram } from '../../../../../scripts/programs.ts';
import { beforeWithPrograms } from '../../../../../test/support/cluster.ts';
import { workspace } from '../../../../../test/support/command.ts';

const pod = (name) =>
  `apiVersion: v1\nkind: Pod\nmetadata:\n  name: ${name}\nspec: {containers: [{name: main, image: nginx}]}\n`;

describe('a name that a chart makes up', () => {
  let env;
  beforeWithPrograms(() => (env = { PATH: dirname(locateProgram('helm')) }));

  it('keeps its findings known, and hides none of another object', async () => {
    const { run, write, read } = workspace({
      'web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0',
      'web/templates/random.yaml': pod('"{{ .Release.Name }}-test-{{ randAlphaNum 8 | lower }}"'),
      'web/templates/timed.yaml': pod('migrate-{{ now | date "150405.000000" }}'),
    });
    const certify = (...args) => run(['--from', 'web', '--checks', 'images-no-floating-tag', ...args], { env });
    await certify();
    write('known.json', read('out/report.json'));
    expect((await certify('--baseline', 'known.json')).status).to.equal(0);
    write('web/templates/timed.yaml', pod('seed-{{ now | date "150405.000000" }}'));
    expect((await certify('--baseline', 'known.json')).status).to.equal(1);
  });
});
