// A view is something that checks take as input. It declares what it reads and is computed once per run.
import type { Config } from '../config/config.ts';
import type { Need } from '../snapshot/needs.ts';
import type { Store } from '../snapshot/store.ts';
import type { Unseen } from '../snapshot/unseen.ts';
import { oncePer, unique } from '../support/collections.ts';
import type { Scope } from './scope.ts';

export interface ViewContext {
  /** Read from it only what the view's needs name: on a cluster nothing else is sure to be there. */
  store: Store;
  scope: Scope;
  config: Config;
  /** Reports subjects that went unseen, where only the data shows that an optional need mattered. */
  missed(unseen: Unseen): void;
}

export interface View<Value> {
  needs: Need[];
  uses: Views;
  compute(used: never, context: ViewContext): Value;
}

export type Views = Record<string, View<unknown>>;

export type ValuesOf<Inputs extends Views> = {
  [Name in keyof Inputs]: Inputs[Name] extends View<infer Value> ? Value : never;
};

export function defineView<Value, Uses extends Views = Record<never, never>>(view: {
  needs?: Need[];
  uses?: Uses;
  compute(used: ValuesOf<Uses>, context: ViewContext): Value;
}): View<Value> {
  return { needs: [], uses: {}, ...view };
}

/** These views and all that they use. Every unit asks this of every check. */
export const viewsBehind: (views: Views) => View<unknown>[] = oncePer((views) =>
  unique(Object.values(views).flatMap((view) => [view, ...viewsBehind(view.uses)])),
);

export const needsOf = (views: Views): Need[] => viewsBehind(views).flatMap((view) => view.needs);
