// Rewrites config/kubernetes/: the APIs of each Kubernetes release, and the fields and constants of their types.
// Usage: tsx scripts/generate-api-data.ts FOLDER, which holds a git clone of each of the REPOSITORIES.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NEWEST_RELEASE, OLDEST_RELEASE } from '../lib/kubernetes/api/releases.ts';
import type { TypeData } from '../lib/kubernetes/api/schemas.ts';
import type { Api } from '../lib/kubernetes/api/served.ts';
import { compareText, getOrCreate } from '../lib/support/collections.ts';
import { packageFile } from '../lib/support/package-files.ts';
import { type GoApi, type GoField, readGoApi } from './api-data/go-source.ts';

/** Those of github.com/kubernetes, each with its API packages. */
const REPOSITORIES = {
  api: '*/v*',
  apimachinery: 'pkg/apis/meta/v1',
  'apiextensions-apiserver': 'pkg/apis/apiextensions/v*',
  'kube-aggregator': 'pkg/apis/apiregistration/v*',
};
/** The first release whose source says when an API goes. */
const FIRST_WITH_LIFECYCLE = 19;
/** Alpha versions whose types stayed in the source, without a word, after this release stopped serving them. */
const SILENTLY_REMOVED: Record<string, number> = {
  'rbac.authorization.k8s.io/v1alpha1/': 23,
  'scheduling.k8s.io/v1alpha1/PriorityClass': 23,
  'node.k8s.io/v1alpha1/': 24,
};
/** Types with an encoding of their own, and Go's names for what JSON has. */
const LEAVES: Record<string, string> = {
  string: 'string',
  bool: 'boolean',
  int: 'int64',
  int32: 'int32',
  int64: 'int64',
  float64: 'number',
  '[]byte': 'bytes',
  'types.UID': 'string',
  'types.NodeName': 'string',
  'resource.Quantity': 'quantity',
  'intstr.IntOrString': 'int-or-string',
  'meta.v1.Time': 'time',
  'meta.v1.MicroTime': 'time',
  'meta.v1.Duration': 'string',
  'meta.v1.FieldsV1': 'any',
  'runtime.RawExtension': 'any',
  'apiextensions.v1.JSON': 'any',
  // Both may be something else too, which the schema walk leaves to the rules for CRDs.
  'apiextensions.v1.JSONSchemaPropsOrArray': 'any',
  'apiextensions.v1.JSONSchemaPropsOrBool': 'any',
  'apiextensions.v1.JSONSchemaPropsOrStringArray': 'any',
};

const [folder] = process.argv.slice(2);
if (!folder) throw new Error(`Name a folder with git clones of ${Object.keys(REPOSITORIES).join(', ')}.`);

function readRelease(clones: string, release: number): GoApi {
  const parts = Object.entries(REPOSITORIES).map(([name, packages]) => {
    const tag = `v0.${release}.0`;
    const isTagged = execFileSync('git', ['-C', join(clones, name), 'tag', '--list', tag]).length > 0;
    if (!isTagged) console.warn(`${name} has no tag ${tag}, so its HEAD stands for 1.${release}.`);
    return readGoApi(join(clones, name), isTagged ? tag : 'HEAD', packages);
  });
  return { types: new Map(parts.flatMap(({ types }) => [...types])), kinds: parts.flatMap(({ kinds }) => kinds) };
}

/** By type and member, the releases in which the member had each form. */
const history = new Map<string, Map<string, Map<string, number[]>>>();
const releasesOfType = new Map<string, Set<number>>();
const enumerations = new Set<string>();

function record(typeName: string, member: string, form: string, release: number): void {
  const members = getOrCreate(history, typeName, () => new Map());
  getOrCreate(
    getOrCreate(members, member, () => new Map()),
    form,
    () => [],
  ).push(release);
}

/** With those of its embedded structs, each of which may be another name for a struct of another version. */
function fieldsOf(goType: string, source: GoApi): GoField[] {
  const declared = source.types.get(goType);
  if (!declared) throw new Error(`${goType} is embedded, but not declared`);
  if (declared.underlying) return fieldsOf(declared.underlying, source);
  return (declared.fields ?? []).flatMap((field) =>
    field.name ? field : fieldsOf(field.type.replace('*', ''), source),
  );
}

/** Records a type and all that it holds, and returns how a field refers to it. */
function describe(goType: string, source: GoApi, release: number): string {
  const leaf = LEAVES[goType];
  if (leaf) return leaf;
  const [, prefix, inner = ''] = /^(\*|\[\]|map\[\])(.*)$/.exec(goType) ?? [];
  if (prefix) return prefix + describe(inner, source, release);

  const declared = source.types.get(goType);
  if (!declared) throw new Error(`1.${release} does not declare ${goType}`);
  const { underlying, constants, comment } = declared;
  if (underlying && (underlying !== 'string' || constants.length === 0)) return describe(underlying, source, release);
  const releases = getOrCreate(releasesOfType, goType, () => new Set());
  if (releases.has(release)) return goType;
  releases.add(release);
  getOrCreate(history, goType, () => new Map());

  if (/\+(k8s:)?enum$/m.test(comment)) enumerations.add(goType);
  for (const constant of new Set(constants)) record(goType, constant, 'constant', release);
  for (const { name, type, omitsEmpty } of underlying ? [] : fieldsOf(goType, source))
    record(goType, name, describe(type, source, release) + (omitsEmpty ? '' : '!'), release);
  return goType;
}

const apis = new Map<string, Api>();
for (let release = FIRST_WITH_LIFECYCLE; release <= NEWEST_RELEASE; release++) {
  const source = readRelease(folder, release);
  for (const { apiVersion, kind, typeName, namespaced, introduced, removed } of source.kinds) {
    const key = `${apiVersion}/${kind}`;
    const earlier = apis.get(key);
    const since = earlier?.since ?? (release > FIRST_WITH_LIFECYCLE ? release : Math.min(introduced ?? 0, release));
    // Until a later release's source has it too.
    const vanishes = release < NEWEST_RELEASE ? release + 1 : Infinity;
    const silently = Object.entries(SILENTLY_REMOVED).find(([start]) => key.startsWith(start))?.[1];
    const until = Math.min(silently ?? removed ?? Infinity, vanishes);
    const isDescribed = release >= OLDEST_RELEASE && release < until;
    const type = isDescribed ? describe(typeName, source, release) : earlier?.type;
    apis.set(key, { apiVersion, kind, namespaced, since, removed: until <= NEWEST_RELEASE ? until : undefined, type });
  }
}

/** " 31-33" for a member that its type had in just those releases. An end that is the type's own is left out. */
function span(releases: number[], typeName: string): string {
  const all = [...(releasesOfType.get(typeName) ?? [])];
  const [first, last] = [0, -1].map((end) => (releases.at(end) === all.at(end) ? '' : releases.at(end)));
  return first || last ? ` ${first}-${last}` : '';
}

const data: TypeData = { structs: {}, constants: {}, enumerations: [...enumerations].sort() };
for (const [typeName, members] of [...history].sort(([a], [b]) => compareText(a, b))) {
  const forms = [...members].map(([member, byForm]) => ({ member, byForm: [...byForm] }));
  const spansOf = (byForm: [string, number[]][]): string =>
    byForm.map(([form, releases]) => form + span(releases, typeName)).join('|');
  if (forms[0]?.byForm[0]?.[0] === 'constant')
    data.constants[typeName] = forms.map(({ member, byForm }) => spansOf(byForm).replace('constant', member));
  else data.structs[typeName] = Object.fromEntries(forms.map(({ member, byForm }) => [member, spansOf(byForm)]));
}

// One line for each API and type, so that a new release shows in a diff.
const lines = (items: string[]): string => `\n${items.join(',\n')}\n`;
const byName = (values: object): string =>
  `{${lines(Object.entries(values).map(([name, value]) => `"${name}":${JSON.stringify(value)}`))}}`;
const sortedApis = [...apis].sort(([a], [b]) => compareText(a, b)).map(([, api]) => JSON.stringify(api));
writeFileSync(packageFile('config/kubernetes/apis.json'), `[${lines(sortedApis)}]\n`);
writeFileSync(
  packageFile('config/kubernetes/types.json'),
  `{"structs":${byName(data.structs)},"constants":${byName(data.constants)},"enumerations":${JSON.stringify(data.enumerations)}}\n`,
);
