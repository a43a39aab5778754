import type { Overload } from './signatures.ts';
import type { CelType } from './types.ts';

/** A node of an expression, with its type. */
export interface TypedNode {
  op: 'value' | 'id' | 'select' | 'has' | 'call' | 'list' | 'map' | 'macro';
  type: CelType;
  /** Of the variable, field, function or macro. */
  name: string;
  /** A method's receiver and a macro's range come first. A map's keys and values take turns. */
  operands: TypedNode[];
  value?: unknown;
  /** Those that the call's types allow. */
  overloads?: Overload[];
  /** Those that the macro binds. */
  variables?: string[];
}
