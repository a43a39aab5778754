import { expect } from 'chai';
import { workspace } from '../../test/support/command.ts';
import { EditableFile } from '../parse/edit/file.ts';
import { Workspace } from './workspace.ts';

describe("fix's workspace", () => {
  it('writes no file if something else has changed one of them in the meantime', () => {
    const { folder, path, read, write } = workspace({ 'a.yaml': 'a: 1\n', 'b.yaml': 'b: 1\n' });
    const files = new Workspace([folder]);
    for (const name of ['a.yaml', 'b.yaml']) files.open(path(name)).editable = new EditableFile('edited: true\n');
    write('b.yaml', 'b: 2\n');
    expect(() => files.save()).to.throw('something else changed it');
    expect([read('a.yaml'), read('b.yaml')]).to.eql(['a: 1\n', 'b: 2\n']);
  });
});
