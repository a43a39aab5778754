// The operators that `tenancy.operators` names, because they were installed without OLM.
import type { Config } from '../../config/config.ts';
import { DEPLOYMENT } from '../../kubernetes/api/kinds.ts';
import { type KubeObject, reference } from '../../kubernetes/api/objects.ts';
import { defineView, type View } from '../view.ts';
import { type Operator, watching } from './operators.ts';
import { settingsInPods, type WatchReader, watchReader, watchUnder } from './watch-variable.ts';

export const namesOperators = ({ tenancy }: Config): boolean => tenancy.operators.length > 0;

export function namedOperator(object: KubeObject, targets: string[], readWatch?: WatchReader): Operator {
  const { namespace } = object.metadata;
  const operator = { object, namespace, watch: watching(namespace, targets.length > 0 ? targets : ['']) };
  const settings = settingsInPods(object);
  return { ...operator, watch: readWatch?.(operator, settings, [object]) ?? watchUnder(settings, operator) };
}

/** Those that exist in the target namespaces. Of the others, only the config's entry is known. */
export const namedOperators: View<Operator[]> = defineView({
  needs: [{ type: DEPLOYMENT, role: 'subjects', when: namesOperators }],
  uses: { watchReader },
  compute: ({ watchReader }, { store, scope, config }) =>
    config.tenancy.operators.flatMap(({ namespace, deployment: name, targets }) => {
      const found = store
        .ofType(DEPLOYMENT)
        .filter(({ metadata }) => metadata.namespace === namespace && metadata.name === name);
      const objects = scope.hasNamespace(namespace) ? found : [reference('apps/v1', DEPLOYMENT.kind, name, namespace)];
      return objects.map((object) => namedOperator(object, targets, watchReader));
    }),
});
