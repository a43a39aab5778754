// The keys of a ConfigMap, whose values no snapshot keeps.
import { CONFIG_MAP } from '../../kubernetes/api/kinds.ts';
import type { KubeObject } from '../../kubernetes/api/objects.ts';
import type { Entry } from '../../snapshot/snapshot.ts';
import { defineView, type View } from '../view.ts';

/** Nothing if the snapshot did not record them. */
export type ConfigMapKeys = Entry['keys'];

export const configMapKeys: View<(configMap: KubeObject) => ConfigMapKeys> = defineView({
  needs: [{ type: CONFIG_MAP, role: 'optional' }],
  compute:
    (_, { store }) =>
    (configMap: KubeObject) =>
      store.entryOf(configMap).keys,
});
