import { execFileSync } from 'node:child_process';
import { expect } from 'chai';
import { workspace } from '../../test/support/command.ts';
import { diffOf } from './diff.ts';

const HEAD = 'apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n';
const EDITED = '  hostname: old\n';
const PLAIN = '  restartPolicy: Always\n';
const withEnv = (lines) => `  containers:\n  - env:\n${lines.replace(/^(?=.)/gm, '    ')}`;

function diffed(before) {
  const after = before.replace(': old', ': new');
  const { text, applies } = diffOf({ file: 'a.yaml', before, after });
  const { folder, read } = workspace({ 'a.yaml': before });
  const flags = applies === 'yes' ? [] : ['--unidiff-zero'];
  const apply = () => execFileSync('git', ['apply', ...flags], { cwd: folder, input: text, stdio: 'pipe' });
  if (applies === 'no') expect(apply).to.throw();
  else apply();
  expect(read('a.yaml')).to.equal(applies === 'no' ? before : after);
  expect(text).not.to.include('hunter2');
  return { text, applies };
}

describe("fix's diff", () => {
  for (const [what, before] of Object.entries({
    'a variable': HEAD + withEnv('- name: DB_PASSWORD\n  value: hunter2\n') + EDITED + PLAIN,
    'a variable whose name is out of sight':
      HEAD + withEnv('- name: TOKEN\n  value: |\n    a\n    b\n    c\n    hunter2\n') + EDITED,
    'a flag on the line before': `${HEAD}  args:\n  - --password\n  - hunter2\n${EDITED}`,
    'the first of two equal keys': HEAD + withEnv('- name: TOKEN\n  value: hunter2\n  value: $(OTHER)\n') + EDITED,
    'an anchor': `${HEAD}  containers:\n  - name: &it hunter2\n    env: [{name: TOKEN, value: *it}]\n${EDITED}`,
    'a comment': `${HEAD}  # - name: DB_PASSWORD\n  #   value: hunter2\n${EDITED}`,
    'the Secret before it': `kind: Secret\napiVersion: v1\nmetadata: {name: a}\ndata: {a: hunter2}\n---\nhostname: old\n`,
    'a Secret in a List': `kind: List\nitems:\n- kind: Secret\n  stringData: {a:hunter2}\n- hostname: old\n`,
    'a secretGenerator': 'secretGenerator:\n- name: db\n  literals:\n  - a=hunter2\nnamespace: old\n',
    'a document that does not parse': `${HEAD}${EDITED}---\na: [hunter2\n`,
    'a file with Windows line ends': `\uFEFF${HEAD}  password: hunter2\n${EDITED}${PLAIN}`
      .replaceAll('\n', '\r\n')
      .trimEnd(),
  })) {
    it(`applies, and does not show the credential in ${what}`, () => expect(diffed(before).applies).to.equal('yes'));
  }

  it('keeps the context that holds none', () => {
    const script = '  script: |\n    run --password=hunter2\n    sleep 1\n  # why\n';
    expect(diffed(HEAD + script + EDITED + PLAIN).text).to.include(`     sleep 1\n   # why\n-${EDITED}`);
  });

  it('says when git needs a flag, or cannot apply it', () => {
    expect(diffed(`${HEAD}${EDITED}  password: hunter2\n${PLAIN}`).applies).to.equal('with --unidiff-zero');
    const { text, applies } = diffed('{hostname: old, password: hunter2}\n');
    expect([applies, text.split('\n').at(-2)]).to.eql(['no', '+{hostname: new, password: [redacted]}']);
  });
});
