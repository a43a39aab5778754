import { expect } from 'chai';
import { snapshotOfExample } from '../../test/support/bundles.ts';
import { documents } from '../../test/support/checks.ts';
import { deployment, object, observed } from '../../test/support/objects.ts';
import { snapshotOfChange } from '../../test/support/upgrades.ts';
import { differencesIn } from '../evaluate/change-objects.ts';
import { earlierOf, withEarlier } from './earlier.ts';
import { watchingHiddenValues } from './hidden-values.ts';
import { assembleSnapshot, hashed } from './snapshot.ts';

const summaryOf = (snapshot) =>
  differencesIn(snapshot).map(({ unit, change, entry, fields }) =>
    [unit, change, entry.object.metadata.name, ...fields.map(({ path }) => path)].filter(Boolean).join(' '),
  );

describe('a redacted value in a change', () => {
  const holders = (value) => [
    object('v1', 'ConfigMap', 'settings', { data: { colour: value, size: 'same' } }),
    deployment('web', {}, { env: [{ name: 'DB_PASSWORD', value }] }),
    object('v1', 'Secret', 'login', { stringData: { word: value } }),
  ];

  it('counts as changed exactly if it is', () => {
    expect(summaryOf(snapshotOfChange(holders('hunter-1'), holders('hunter-1')))).to.eql([]);
    expect(summaryOf(snapshotOfChange(holders('hunter-1'), holders('hunter-2')))).to.eql([
      'modified settings data.colour',
      'modified web spec.template.spec.containers[0].env[0].value',
      'modified login data.word',
    ]);
  });

  it('leaves nothing in the snapshot that depends on the value', () => {
    const textOf = (before, after) =>
      JSON.stringify(snapshotOfChange(holders(before), holders(after)).entries).replace(/"takenAt":".*?"/, '');
    expect(textOf('hunter-1', 'hunter-2')).to.equal(textOf('size', 'same'));
  });

  it('is the same in stringData and in data, and at another place in its list', () => {
    const password = { name: 'DB_PASSWORD', value: 'hunter-1' };
    const before = [
      object('v1', 'Secret', 'login', { stringData: { word: 'a' } }),
      deployment('web', {}, { env: [password] }),
    ];
    const after = [
      object('v1', 'Secret', 'login', { data: { word: btoa('a') } }),
      deployment('web', {}, { env: [{ name: 'MODE', value: 'fast' }, password] }),
    ];
    expect(summaryOf(snapshotOfChange(before, after))).to.eql(['modified web spec.template.spec.containers[0].env[0]']);
  });

  it('is not compared with a snapshot, and says so', () => {
    const read = () => snapshotOfExample(documents(holders('hunter-1')), []);
    const saved = read();
    const { updates } = earlierOf(watchingHiddenValues(() => withEarlier(read(), saved, { against: 'saved' })));
    expect([...updates.values()].map(({ uncompared }) => uncompared[0])).to.eql([
      'data',
      'spec.template.spec.containers[0].env[0].value',
      'data',
    ]);
  });
});

describe('the pairing of two states', () => {
  const web = (args) => deployment('web', {}, { args });
  /** By unit, its one object. The names start with the root. */
  const state = (root, units, problems = []) => {
    const entries = Object.entries(units).map(([name, one]) => ({
      object: one,
      unit: name ? `${root}/${name}` : undefined,
    }));
    const header = {
      source: { type: 'files', inputs: [root] },
      problems,
      units: entries.flatMap(({ unit }) => (unit ? { name: unit, kind: 'kustomization' } : [])),
    };
    return assembleSnapshot(header, entries.map(hashed));
  };
  const paired = (before, after, problems?) =>
    summaryOf(withEarlier(state('new', after, problems), state('old', before), { against: 'old' }));
  const ARGS = 'spec.template.spec.containers[0].args[0]';

  it('goes by the unit, from each root', () => {
    const after = { prod: web(['b']), staging: web(['b']), edge: web(['a']) };
    expect(paired({ prod: web(['a']), staging: web(['b']) }, after)).to.eql([
      'new/edge added web',
      `new/prod modified web ${ARGS}`,
    ]);
  });

  it('follows a unit to its new name, unless several could be it', () => {
    expect(paired({ prod: web(['a']) }, { live: web(['b']) })).to.eql([`new/live modified web ${ARGS}`]);
    expect(paired({ a: web([]), b: web([]) }, { c: web([]) })).to.eql([
      'new/c added web',
      'old/a removed web',
      'old/b removed web',
    ]);
  });

  it("compares every unit with a cluster's object, and removes none of those", () => {
    const live = observed(web(['a']));
    expect(paired({ '': live }, { a: live, b: live })).to.eql([]);
    expect(paired({ '': live }, {})).to.eql([]);
  });

  it('does not take a unit that no longer renders for removed', () => {
    expect(paired({ prod: web([]) }, {}, [{ severity: 'error', message: 'It failed.', unit: 'new/prod' }])).to.eql([]);
  });
});
