import { expect } from 'chai';
import { workspace } from '../../../test/support/command.ts';
import { safeMessage } from './program-message.ts';

describe("a program's message", () => {
  const MESSAGE = 'Error: web/templates/a.yaml:3:9: cannot range over hunter2 (aHVudGVyMg==) of shop';
  const SAFE = 'Error: web/templates/a.yaml:3:9: cannot range over [redacted] ([redacted]) of shop';
  const values = 'name: shop\ndb: {password: hunter2}\n';

  it('loses the credentials of all that the program was given, and keeps the rest', () => {
    const { path } = workspace({
      'values.yaml': values,
      'web/charts/db/values.yaml': values,
      'key.txt': 'hunter2\n',
      'base/kustomization.yaml': 'secretGenerator: [{name: db, envs: [db.env]}]',
      'base/db.env': 'A=1\nB=hunter2\n',
      'prod/kustomization.yaml': 'resources: [../base]',
    });
    expect(safeMessage(MESSAGE, [], values)).to.equal(SAFE);
    for (const argument of [
      `--values="${path('values.yaml')}"`,
      '--set=name=shop,db.password=hunter2',
      '--set-string=tokens={a,hunter2}',
      `--set-file=a=${path('key.txt')}`,
      '--repo=https://me:hunter2@example.test',
      path('web'),
      path('prod'),
    ])
      expect(safeMessage(MESSAGE, ['template', argument]), argument).to.equal(SAFE);
  });

  it('is cut down to its places if values came through a pipe, which cannot be read again', () => {
    expect(safeMessage(MESSAGE, ['--values="/dev/fd/3"'])).to.match(
      /^Its message is not shown.* web\/templates\/a.yaml:3:9\.$/,
    );
  });

  it('loses the start of a value that a YAML parser quotes', () => {
    expect(safeMessage('cannot unmarshal !!str `hunter2...` into map')).to.equal(
      'cannot unmarshal !!str `[redacted]` into map',
    );
  });
});
