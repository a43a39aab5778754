// Rewrites lib/kubernetes/api/builtin-api.json: the kinds that a real API server serves, and the types of their fields.
import { writeFileSync } from 'node:fs';
import type { Shape } from '../lib/kubernetes/api/shapes.ts';
import { packageFile } from '../lib/support/package-files.ts';
import { startControlPlane } from './control-plane.ts';

interface OpenApiSchema {
  $ref?: string;
  type?: string;
  items?: OpenApiSchema;
  additionalProperties?: OpenApiSchema;
  properties?: Record<string, OpenApiSchema>;
  required?: string[];
  'x-kubernetes-group-version-kind'?: { group: string; version: string; kind: string }[];
}
interface GroupList {
  groups: { name: string; preferredVersion: { version: string } }[];
}
interface ResourceList {
  resources: { name: string; kind: string; namespaced: boolean; verbs: string[] }[];
}

const plane = await startControlPlane();
const get = async <Body>(path: string): Promise<Body> => (await plane.request<Body>('GET', path)).body;
const { definitions } = await get<{ definitions: Record<string, OpenApiSchema> }>('/openapi/v2');
const shapes: Record<string, Shape> = {};

function namedShape(definition: string): Shape {
  const name = definition.replace(/^.*\.(\w+)\.v\w+\.(\w+)$/, '$1.$2');
  const schema = definitions[definition] ?? {};
  if (/(Quantity|IntOrString)$/.test(name)) return 'scalar';
  if (name.endsWith('JSONSchemaProps') || !schema.properties) return schema.type === 'string' ? 'string' : 'any';
  if (!(name in shapes)) {
    shapes[name] = {};
    shapes[name] = shapeOf(schema);
  }
  return name;
}

function shapeOf(schema: OpenApiSchema): Shape {
  if (schema.$ref) return namedShape(schema.$ref.replace('#/definitions/', ''));
  if (schema.items) return [shapeOf(schema.items)];
  if (schema.additionalProperties) return { '*': shapeOf(schema.additionalProperties) };
  if (!schema.properties) return { integer: 'number', object: 'any' }[schema.type ?? 'object'] ?? schema.type ?? 'any';
  const fields = Object.entries(schema.properties);
  return Object.fromEntries(
    fields.map(([key, field]) => [schema.required?.includes(key) ? `${key}!` : key, shapeOf(field)]),
  );
}

const kinds = [];
const { groups } = await get<GroupList>('/apis');
for (const { name: group, preferredVersion } of [{ name: '', preferredVersion: { version: 'v1' } }, ...groups]) {
  const { version } = preferredVersion;
  const { resources } = await get<ResourceList>(group ? `/apis/${group}/${version}` : '/api/v1');
  for (const { name, kind, namespaced } of resources.filter(({ verbs }) => verbs.includes('list'))) {
    const [definition = ''] =
      Object.entries(definitions).find(([, schema]) =>
        schema['x-kubernetes-group-version-kind']?.some(
          (gvk) => gvk.group === group && gvk.version === version && gvk.kind === kind,
        ),
      ) ?? [];
    kinds.push({ group, kind, resource: name, namespaced, shape: namedShape(definition) });
  }
}
await plane.stop();

const kindLines = kinds.map((kind) => JSON.stringify(kind));
const shapeLines = Object.entries(shapes).map(([name, shape]) => `"${name}":${JSON.stringify(shape)}`);
writeFileSync(
  packageFile('lib/kubernetes/api/builtin-api.json'),
  `{"kinds":[\n${kindLines.join(',\n')}\n],"shapes":{\n${shapeLines.sort().join(',\n')}\n}}\n`,
);
