// The fields of Kubernetes' own kinds, as the API server decodes them. The data is read on first use.
import { getOrCreate, lazy } from '../../support/collections.ts';
import { readPackageFile } from '../../support/package-files.ts';
import { NEWEST_RELEASE, OLDEST_RELEASE, type Releases } from './releases.ts';
import { type ApiName, findApi } from './served.ts';

/** The file that scripts/generate-api-data.ts writes. A span such as " 31-33" or " 35-" names a member's releases. */
export interface TypeData {
  /** A field is a Go type, with "!" if it is encoded even when empty, and a span. "|" parts the forms that it had. */
  structs: Record<string, Record<string, string>>;
  /** The values that Kubernetes names for a string type, each with a span. */
  constants: Record<string, string[]>;
  /** The string types that are declared to have no other values. */
  enumerations: string[];
}

export interface Leaf {
  type: 'string' | 'boolean' | 'int32' | 'int64' | 'number' | 'bytes' | 'quantity' | 'int-or-string' | 'time' | 'any';
  /** For a string type with constants, such as core.v1.Protocol. */
  name?: string;
  constants?: string[];
  isEnumeration?: boolean;
}

type SchemaMembers = Pick<Struct, 'fields' | 'otherFields'>;

export class Struct {
  readonly type = 'struct';

  constructor(
    /** Such as core.v1.Container. */
    readonly name: string,
    /** Lazy, since types hold themselves and a run meets few of them. */
    private readonly members: () => SchemaMembers,
  ) {}

  get fields(): Map<string, Field> {
    return this.members().fields;
  }

  /** The fields that only other releases have. */
  get otherFields(): Map<string, Releases> {
    return this.members().otherFields;
  }
}

export type Schema = Leaf | Struct | { type: 'list' | 'map'; items: Schema };

export interface Field {
  schema: Schema;
  /** The server tells 0, "" and false from an absent value only in a pointer. */
  isPointer: boolean;
  /** Go's omitempty: the server leaves out an empty value that is no struct. */
  omitsEmpty: boolean;
}

const data = lazy(() => JSON.parse(readPackageFile('config/kubernetes/types.json')) as TypeData);

function withSpan(text: string): { form: string; span: Releases } {
  const [, form = text, first, last] = /^(.*) (\d*)-(\d*)$/.exec(text) ?? [];
  return { form, span: { first: Number(first || 0), last: Number(last || Infinity) } };
}

function schemasOf(releases: Releases): (form: string) => Schema {
  const schemas = new Map<string, Schema>();
  const isCurrent = ({ span }: { span: Releases }): boolean =>
    span.first <= releases.last && releases.first <= span.last;

  function membersOf(members: Record<string, string>): SchemaMembers {
    const fields = new Map<string, Field>();
    const otherFields = new Map<string, Releases>();
    for (const [key, text] of Object.entries(members)) {
      const forms = text.split('|').map(withSpan);
      const form = forms.findLast(isCurrent)?.form;
      if (form)
        fields.set(key, { schema: schemaFor(form), isPointer: form[0] === '*', omitsEmpty: !form.endsWith('!') });
      else otherFields.set(key, { first: forms[0]?.span.first ?? 0, last: forms.at(-1)?.span.last ?? Infinity });
    }
    return { fields, otherFields };
  }

  function create(name: string): Schema {
    const [, collection, items = ''] = /^(\[\]|map\[\])(.*)$/.exec(name) ?? [];
    if (collection) return { type: collection === '[]' ? 'list' : 'map', items: schemaFor(items) };
    const { structs, constants, enumerations } = data();
    const members = structs[name];
    if (members)
      return new Struct(
        name,
        lazy(() => membersOf(members)),
      );
    if (!constants[name]) return { type: name as Leaf['type'] };
    const current = constants[name].map(withSpan).filter(isCurrent);
    return {
      type: 'string',
      name,
      constants: current.map(({ form }) => form),
      isEnumeration: enumerations.includes(name),
    };
  }

  function schemaFor(form: string): Schema {
    const name = form.replace(/^\*|!$/g, '');
    return getOrCreate(schemas, name, () => create(name));
  }
  return schemaFor;
}

const described = (release: number): number => Math.min(Math.max(release, OLDEST_RELEASE), NEWEST_RELEASE);
const byReleases = new Map<string, (form: string) => Schema>();

/** A type such as core.v1.PodSpec, with the fields of all these releases. One out of range counts as the nearest. */
export function namedStruct(name: string, { first, last }: Releases): Struct {
  const create = (): ((form: string) => Schema) => schemasOf({ first: described(first), last: described(last) });
  const schema = getOrCreate(byReleases, `${first}-${last}`, create)(name);
  if (schema.type !== 'struct') throw new Error(`${name} is no struct of config/kubernetes/types.json`);
  return schema;
}

/** Nothing for a custom kind, and for an API that went before the oldest described release. */
export function schemaOf(object: ApiName, releases: Releases): Struct | undefined {
  const type = findApi(object)?.type;
  return type === undefined ? undefined : namedStruct(type, releases);
}
