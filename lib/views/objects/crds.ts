// The CRDs under test.
import type { Config } from '../../config/config.ts';
import { CRD, type Crd } from '../../kubernetes/api/kinds.ts';
import { type KubeObject, resourceName } from '../../kubernetes/api/objects.ts';
import { notListed } from '../../snapshot/reads.ts';
import { lookup, subjects } from '../resources.ts';
import { defineView, type View } from '../view.ts';
import { operatorCrds } from './objects.ts';

const hasSuffixes = ({ targets }: Config): boolean => targets.crdSuffixes.length > 0;

const hasSuffix = (crdName: string, { targets }: Config): boolean =>
  targets.crdSuffixes.some((suffix) => crdName.endsWith(suffix));

/** Those in scope, those that operators under test own, and those whose names end in one of `targets.crdSuffixes`. */
export const crdsUnderTest: View<Crd[]> = defineView({
  uses: { inScope: subjects(CRD), operatorCrds, crds: lookup(CRD, { optional: true }) },
  compute({ inScope, operatorCrds, crds }, { config, missed }) {
    const message = hasSuffixes(config) && crds.unread();
    if (message) missed(notListed(message));
    const chosen = new Set([...inScope, ...operatorCrds]);
    return crds.all.filter((crd) => chosen.has(crd) || hasSuffix(crd.metadata.name, config));
  },
});

/** Each namespaced CRD that `targets.crdSuffixes` selects, with the metadata of its resources in every namespace. */
export const suffixResources: View<{ crd: Crd; resources: KubeObject[]; unread?: string }[]> = defineView({
  needs: [
    {
      type: 'custom-kinds',
      role: 'optional',
      everywhere: true,
      metadataOnly: true,
      when: hasSuffixes,
      only: (type, config) => type.namespaced && hasSuffix(resourceName(type), config),
    },
  ],
  uses: { crds: crdsUnderTest },
  compute: ({ crds }, { store, config }) =>
    crds
      .filter(({ metadata, spec }) => spec.scope !== 'Cluster' && hasSuffix(metadata.name, config))
      .map((crd) => {
        const type = { group: crd.spec.group, kind: crd.spec.names.kind };
        return {
          crd,
          resources: store.ofType(type),
          unread: store.coverage?.unread(type, undefined, { metadataOnly: true }),
        };
      }),
});
