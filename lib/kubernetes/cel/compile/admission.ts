// Compiles the expressions of admission policies and webhooks, as the API server does before it stores them.
import type * as k8s from '@kubernetes/client-node';
import { isStandIn } from '../../validation/faults.ts';
import type { Relation, WrittenValue } from '../../validation/type-rules.ts';
import { type Compilation, compile, type VariableTypes } from './checker.ts';
import { type CelType, DYN, INFERRED, objectWith, parseTypes, typeNamed } from './types.ts';

/** Each key names the fields that have its type. */
const fields = (types: Record<string, string | CelType>): CelType =>
  objectWith(
    Object.entries(types).flatMap(([names, type]) =>
      names
        .split(' ')
        .map((name): [string, CelType] => [name, typeof type === 'string' ? (parseTypes(type)[0] ?? DYN) : type]),
    ),
  );

const REQUEST: VariableTypes = {
  object: DYN,
  oldObject: DYN,
  request: fields({
    'kind requestKind': fields({ 'group version kind': 'string' }),
    'resource requestResource': fields({ 'group version resource': 'string' }),
    'subResource requestSubResource name namespace operation': 'string',
    userInfo: fields({ 'username uid': 'string', groups: 'list<string>', extra: 'map<string, list<string>>' }),
    dryRun: 'bool',
    options: 'dyn',
  }),
  namespaceObject: fields({
    metadata: fields({
      'name generateName namespace UID resourceVersion': 'string',
      'labels annotations': 'map<string, string>',
      'creationTimestamp deletionTimestamp': 'timestamp',
      'deletionGracePeriodSeconds generation': 'int',
      finalizers: 'list<string>',
    }),
    spec: fields({ finalizers: 'list<string>' }),
    status: fields({
      conditions: typeNamed(
        'list',
        fields({ 'status type message reason': 'string', lastTransitionTime: 'timestamp' }),
      ),
      phase: 'string',
    }),
  }),
};

const AUTHORIZER = { ...fields({ requestResource: 'ResourceCheck' }), name: 'Authorizer' };

/** A variable keeps only a plain type, or a list or map of those. */
function variableType(type: CelType): CelType {
  if (type.name === 'list' || type.name === 'map') return { ...type, params: type.params.map(variableType) };
  return /^(optional|object|type|[A-Z].*)$/.test(type.name) ? DYN : type;
}

const PATCH_TYPES: VariableTypes = { Object: DYN, JSONPatch: DYN };

type PolicySpec = k8s.V1ValidatingAdmissionPolicySpec & Pick<k8s.V1beta1MutatingAdmissionPolicySpec, 'mutations'>;

/** Of either kind of policy. A webhook has only match conditions. */
export function expressionFaults(spec: WrittenValue<PolicySpec>, release: number): Relation[] {
  const faults: Relation[] = [];
  const judge = (path: string, text: string | undefined, scope: VariableTypes, ...results: string[]): Compilation => {
    if (!text || isStandIn(text)) return {};
    const compilation = compile(text, scope, release, results.length > 0 ? results : undefined);
    faults.push([path, compilation.fault]);
    return compilation;
  };
  const variables = objectWith([]);
  const request = { ...REQUEST, ...(spec.paramKind && { params: DYN }) };
  const forMessages = { ...request, ...(spec.variables?.length ? { variables } : {}) };
  const all = { ...forMessages, authorizer: AUTHORIZER };

  spec.matchConditions?.forEach(({ expression }, index) =>
    judge(`matchConditions[${index}].expression`, expression, { ...request, authorizer: AUTHORIZER }, 'bool'),
  );
  spec.variables?.forEach(({ name = '', expression }, index) => {
    const { checked } = judge(`variables[${index}].expression`, expression, all);
    variables.fields?.set(name, checked ? variableType(checked.type) : INFERRED);
  });
  spec.validations?.forEach(({ expression, messageExpression }, index) => {
    judge(`validations[${index}].expression`, expression, all, 'bool');
    judge(`validations[${index}].messageExpression`, messageExpression, forMessages, 'string');
  });
  spec.auditAnnotations?.forEach(({ valueExpression }, index) =>
    judge(`auditAnnotations[${index}].valueExpression`, valueExpression, all, 'string', 'null'),
  );
  const forPatches = { ...all, ...PATCH_TYPES };
  spec.mutations?.forEach(({ applyConfiguration, jsonPatch }, index) => {
    judge(`mutations[${index}].applyConfiguration.expression`, applyConfiguration?.expression, forPatches, 'Object');
    judge(`mutations[${index}].jsonPatch.expression`, jsonPatch?.expression, forPatches, 'list(JSONPatch)');
  });
  return faults;
}
