// Compiles the x-kubernetes-validations of a CRD's schema, as the API server does before it stores the CRD.
import { sumOf } from '../../../support/collections.ts';
import type { PathStep } from '../../../support/field-path.ts';
import { type CrdSchema, innerSchemas, schemaOfField } from '../../validation/crd-schema.ts';
import { type Fault, isStandIn, pathOf, sentence } from '../../validation/faults.ts';
import { namesIn } from '../field-names.ts';
import { compile } from './checker.ts';
import type { TypedNode } from './typed-node.ts';
import { estimatedCost } from './cost.ts';
import { REQUEST_BYTES, type SchemaType, typeOfSchema } from './schema-types.ts';
import { typeNamed } from './types.ts';

const RULE_COST_LIMIT = 10_000_000;
const SCHEMA_COST_LIMIT = 100_000_000;
const FIELD_PATH = /^(\.[^.[\]]+|\['[^']*'\])+$/;
const ADVICE = 'Give maxItems, maxProperties or maxLength to what it reads, and to the lists and maps around it';

type Validation = NonNullable<CrdSchema['x-kubernetes-validations']>[number];

interface RulePosition {
  steps: PathStep[];
  /** How many values one resource can hold there. */
  count: number;
  /** Within a list that is not of the type map, no old value belongs to a new one. */
  hasOldValue: boolean;
}

function excess(cost: number, limit: number): string {
  const factor = cost / limit;
  const amount = factor > 100 ? 'more than 100 times' : `${factor.toFixed(factor < 1.5 ? 6 : 1)} times`;
  return `has an estimated cost of ${amount} the API server's limit`;
}

const readsOldSelf = ({ op, name, operands }: TypedNode): boolean =>
  (op === 'id' && name === 'oldSelf') || operands.some(readsOldSelf);

function leadsToField(fieldPath: string, schema: CrdSchema): boolean {
  const step = (inner: CrdSchema | undefined, name: string): CrdSchema | undefined =>
    inner?.additionalProperties === true ? {} : inner && schemaOfField(inner, name);
  // An escape within quotes is left to the server.
  return (
    fieldPath.includes('\\') || (FIELD_PATH.test(fieldPath) && namesIn(fieldPath).reduce(step, schema) !== undefined)
  );
}

function mostInside({ type, additionalProperties, maxItems, maxProperties }: CrdSchema): number {
  if (type === 'array') return maxItems ?? Infinity;
  return type === 'object' && (additionalProperties ?? null) !== null ? (maxProperties ?? Infinity) : 1;
}

class SchemaRules {
  readonly faults: Fault[] = [];
  readonly costs: { path: string; cost: number }[] = [];

  constructor(private readonly release: number) {}

  visit(schema: CrdSchema, position: RulePosition, isRoot = false): void {
    const { steps, count, hasOldValue } = position;
    const validations = schema['x-kubernetes-validations'] ?? [];
    const self = validations.length > 0 && typeOfSchema(schema, this.release, isRoot);
    const here = [...steps, 'x-kubernetes-validations'];
    if (self === undefined) this.refuse(here, 'cannot stand on a schema whose values have no type');
    if (self)
      validations.forEach((each, index) => this.judge(each, schema, self, { ...position, steps: [...here, index] }));

    const inside = {
      count: count === Infinity ? count : count * mostInside(schema),
      hasOldValue: hasOldValue && (schema.type !== 'array' || schema['x-kubernetes-list-type'] === 'map'),
    };
    for (const [inner, ...below] of innerSchemas(schema)) this.visit(inner, { ...inside, steps: [...steps, ...below] });
  }

  private refuse(steps: PathStep[], fault: string | false | undefined): void {
    if (fault) this.faults.push({ path: pathOf(steps), reason: sentence(`${steps.at(-1)} ${fault}`) });
  }

  private judge(validation: Validation, schema: CrdSchema, self: SchemaType, position: RulePosition): void {
    const { rule, messageExpression, fieldPath, optionalOldSelf } = validation;
    const { steps, count, hasOldValue } = position;
    const variables = { self, oldSelf: optionalOldSelf ? typeNamed('optional', self) : self };
    const compiled = (
      field: string,
      text: string | undefined,
      result: string,
      times: number,
    ): TypedNode | undefined => {
      if (!text || isStandIn(text)) return undefined;
      const { checked, fault } = compile(text, variables, this.release, [result]);
      const cost = checked ? estimatedCost(checked, self) * times : 0;
      this.costs.push({ path: pathOf([...steps, field]), cost });
      this.refuse(
        [...steps, field],
        fault ?? (cost > RULE_COST_LIMIT && `${excess(cost, RULE_COST_LIMIT)}. ${ADVICE}`),
      );
      return checked;
    };

    const times = count < Infinity ? count : Math.floor(REQUEST_BYTES / (self.minBytes + 1));
    const checked = compiled('rule', rule, 'bool', times);
    compiled('messageExpression', messageExpression, 'string', 1);
    if (fieldPath && !leadsToField(fieldPath, schema))
      this.refuse([...steps, 'fieldPath'], 'leads to no field of the schema, as ".spec.size" does');
    if (!checked) return;
    if (readsOldSelf(checked))
      this.refuse(
        [...steps, 'rule'],
        !hasOldValue && 'reads oldSelf within a list whose x-kubernetes-list-type is not map',
      );
    else if (typeof optionalOldSelf === 'boolean')
      this.refuse([...steps, 'optionalOldSelf'], 'is set, but the rule does not read oldSelf');
  }
}

/** For a structural schema. `steps` lead from the CRD to it. */
export function schemaRuleFaults(schema: CrdSchema, steps: PathStep[], release: number): Fault[] {
  const rules = new SchemaRules(release);
  rules.visit(schema, { steps, count: 1, hasOldValue: true }, true);
  const { faults, costs } = rules;
  const total = sumOf(costs, ({ cost }) => cost);
  if (faults.length > 0 || total <= SCHEMA_COST_LIMIT) return faults;
  const { path } = costs.reduce((most, each) => (each.cost > most.cost ? each : most));
  return [
    { path, reason: `This is the costliest rule of a schema that ${excess(total, SCHEMA_COST_LIMIT)}. ${ADVICE}.` },
  ];
}
