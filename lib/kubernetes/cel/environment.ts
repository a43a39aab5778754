// The library's environment, with the functions that Kubernetes adds to CEL.
import { type ASTNode, Environment } from '@marcbachmann/cel-js';
import { currentEvaluation, mergeReadsFrom } from './evaluation.ts';
import { conversions } from './functions/conversions.ts';
import { formats } from './functions/formats.ts';
import { INTRINSICS } from './functions/intrinsics.ts';
import type { Library } from './functions/library.ts';
import { lists } from './functions/lists.ts';
import { network } from './functions/network.ts';
import { optionals } from './functions/optionals.ts';
import { quantities } from './functions/quantities.ts';
import { strings } from './functions/strings.ts';
import { urls } from './functions/urls.ts';
import { versions } from './functions/versions.ts';
import { OPTIONS } from './parse.ts';

const LIBRARIES: Library[] = [conversions, formats, lists, network, optionals, quantities, strings, urls, versions];

/** The library's own functions that Kubernetes has too, and that behave alike. */
const SHARED = new Set(
  `bool bytes double dyn size string timestamp type uint endsWith startsWith trim
   getDate getDayOfMonth getDayOfWeek getDayOfYear getFullYear getHours getMilliseconds getMinutes getMonth getSeconds
   hasValue or orValue value optional.none optional.of`.split(/\s+/),
);

// A function of the library cannot be replaced, so ours go by other names.
const ownName = (name: string): string => `_${name.replace('.', '_')}`;
const ours = new Set<string>();

export const registeredName = (name: string): string | undefined =>
  SHARED.has(name) ? name : ours.has(ownName(name)) ? ownName(name) : undefined;

export const environment = new Environment(OPTIONS);

for (const [name, type] of LIBRARIES.flatMap(({ types = {} }) => Object.entries(types)))
  environment.registerType(name, { ctor: type, fields: {} });

for (const [signature, handler] of LIBRARIES.flatMap(({ functions }) => Object.entries(functions))) {
  const renamed = signature.replace(/\w+(?=\()/, (name) => {
    if (SHARED.has(name)) return name;
    ours.add(ownName(name));
    return ownName(name);
  });
  environment.registerFunction(renamed, handler, { async: false });
}

type Operands = (index: number) => unknown;

/** A macro gets its operands as they are, with no search for an overload. `type` is what it gives. */
function registerMacro(name: string, count: number, type: string | undefined, apply: (at: Operands) => unknown): void {
  const signature = `${name}(${Array(count).fill('ast').join(', ')}): dyn`;
  environment.registerFunction(signature, ({ args }: { args: ASTNode[] }) => ({
    async: false,
    typeCheck(checker: Checker, _: unknown, scope: unknown): unknown {
      const [first] = args.map((operand) => checker.check(operand, scope));
      return type ? checker.getType(type) : first;
    },
    evaluate: (evaluator: Evaluator, _: unknown, scope: unknown) => apply((index) => evaluator.run(args[index], scope)),
  }));
}

interface Checker {
  check(node: ASTNode, scope: unknown): unknown;
  getType(name: string): unknown;
}

interface Evaluator {
  run(node: ASTNode | undefined, scope: unknown): unknown;
}

for (const [name, { type, apply }] of Object.entries(INTRINSICS))
  registerMacro(name, apply.length, type, (at) => apply(at(0) as never, (apply.length > 1 ? at(1) : null) as never));

registerMacro('_loop', 2, undefined, (at) => {
  const start = currentEvaluation().reads.length;
  const result = at(0);
  if (result !== at(1)) mergeReadsFrom(start);
  return result;
});
