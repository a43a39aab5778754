// What the API server says when it compiles the CEL in a manifest. The compiler is loaded only if there is some.
import type { PathStep } from '../../support/field-path.ts';
import { onDemand } from '../../support/on-demand.ts';
import type { Releases } from '../api/releases.ts';
import type * as Compiler from '../cel/compile/index.ts';
import { type CrdSchema, innerSchemas } from './crd-schema.ts';
import type { Fault } from './faults.ts';
import type { Relation } from './type-rules.ts';

const compiler = onDemand<typeof Compiler>('cel-compiler');

const hasRules = (schema: CrdSchema): boolean =>
  Boolean(schema['x-kubernetes-validations']?.length) || innerSchemas(schema).some(([inner]) => hasRules(inner));

// A later release takes all that an earlier one does, so the last decides.

export const schemaRuleFaults = (schema: CrdSchema, steps: PathStep[], { last }: Releases): Fault[] =>
  hasRules(schema) ? compiler().schemaRuleFaults(schema, steps, last) : [];

export const expressionFaults = (
  spec: Parameters<typeof Compiler.expressionFaults>[0],
  { last }: Releases,
): Relation[] =>
  (spec.matchConditions ?? spec.variables ?? spec.validations ?? spec.auditAnnotations ?? spec.mutations)
    ? compiler().expressionFaults(spec, last)
    : [];
