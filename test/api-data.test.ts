// The generated data against the description that a real API server gives of itself.
import { expect } from 'chai';
import { only, parseRelease } from '../lib/kubernetes/api/releases.ts';
import { schemaOf } from '../lib/kubernetes/api/schemas.ts';
import { servedApis } from '../lib/kubernetes/api/served.ts';
import { useEmptyCluster } from './support/cluster.ts';

const JSON_TYPES = { int32: 'integer', int64: 'integer', list: 'array', map: 'object', struct: 'object' };

describe('the API data', () => {
  const plane = useEmptyCluster();
  const withAllApis = useEmptyCluster(['--runtime-config=api/all=true', '--feature-gates=AllAlpha=true,AllBeta=true']);
  const get = async (path, from = plane) => (await from.request('GET', path)).body;
  let release;
  before(async () => (release = parseRelease((await get('/version')).gitVersion)));

  it("lists what the server's discovery lists", async () => {
    const { groups } = await get('/apis');
    const served = [];
    for (const apiVersion of ['v1', ...groups.flatMap(({ versions }) => versions.map((each) => each.groupVersion))]) {
      const { resources } = await get(apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`);
      const kinds = resources.filter(({ name }) => !name.includes('/')).map(({ kind }) => `${apiVersion}/${kind}`);
      served.push(apiVersion, ...kinds);
    }
    expect(servedApis(release)).to.deep.equal(served.sort());
  });

  it("has the fields and types of the server's OpenAPI description, also for alpha and beta APIs", async () => {
    const { definitions } = await get('/openapi/v2', withAllApis);
    const compared = new Set();
    function compare(ours, { $ref, ...inline }, path) {
      if (ours.type === 'any' || ($ref && compared.has($ref))) return;
      if (ours.type === 'struct') compared.add($ref);
      const theirs = $ref ? definitions[$ref.split('/').at(-1)] : inline;
      const type = JSON_TYPES[ours.type] ?? (/^(boolean|number)$/.test(ours.type) ? ours.type : 'string');
      expect(type, path).to.equal(theirs.type);
      if (type === 'integer') expect(ours.type, path).to.equal(theirs.format);
      if (ours.items) compare(ours.items, theirs.items ?? theirs.additionalProperties, `${path}[]`);
      if (!ours.fields) return;
      expect([...ours.fields.keys()], path).to.have.members(Object.keys(theirs.properties ?? {}));
      for (const [name, { schema }] of ours.fields) compare(schema, theirs.properties[name], `${path}.${name}`);
    }
    for (const definition of Object.values(definitions)) {
      const [{ group, version, kind } = {}] = definition['x-kubernetes-group-version-kind'] ?? [];
      const schema = schemaOf({ apiVersion: group ? `${group}/${version}` : version, kind }, only(release));
      if (schema) compare(schema, definition, kind);
    }
    expect(compared.size).to.be.above(400);
  });
});
