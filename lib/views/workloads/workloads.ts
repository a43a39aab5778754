// Workloads: the highest objects that carry a pod template, each with the pods that it runs.
import type { V1PodSpec } from '@kubernetes/client-node';
import type { Config } from '../../config/config.ts';
import { DEPLOYMENT, POD, type Pod, POD_TEMPLATE } from '../../kubernetes/api/kinds.ts';
import { isA, isObserved, type KubeObject, type Labels } from '../../kubernetes/api/objects.ts';
import { CSV, currentCsvs } from '../../kubernetes/olm/olm.ts';
import { withPodDefaults } from '../../kubernetes/pods/pod-defaults.ts';
import { type PodTemplate, podTemplatesOf, WORKLOAD_TIERS } from '../../kubernetes/pods/pod-templates.ts';
import type { Store } from '../../snapshot/store.ts';
import { groupBy } from '../../support/collections.ts';
import { isWithin, joinPaths, parseFieldPath, valueAtSteps } from '../../support/field-path.ts';
import { operatorFamily } from '../operators/operator-family.ts';
import type { Fields, CommonSource, Place, PodContext } from '../place.ts';
import { defineView, type View } from '../view.ts';
import { type CustomPod, customPodsOf, howWritten } from './custom-pods.ts';
import { commonSourcesOf } from './common-source.ts';
import { tierOf, topMakerOf } from './makers.ts';
import { type Revision, revisionsOf } from './revisions.ts';

/** How a workload was found, and what it is related to. */
interface Lineage {
  custom?: CustomPod;
  /** Default: all its pods. */
  currentPods?: Pod[];
  older?: Revision[];
  revision?: string;
  commonSource?: CommonSource;
  hasOffspring?: boolean;
}

export class Workload {
  /** The template's labels and annotations, which its pods get. */
  readonly labels: Labels;
  readonly annotations: Labels;
  /** The template's pod spec, with Kubernetes' defaults. */
  readonly spec: V1PodSpec;
  readonly templatePath: string;
  /** "Deployment" for one inside a CSV or a policy, else the object's kind. */
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  /** The spec that holds `replicas` and `selector`, and its path. */
  readonly controller: { spec: unknown; path: string };
  /** How it was found, if its object is none of the kinds of workload. */
  readonly custom?: CustomPod;
  /** A part of a pod that a controller completes. A finding counts only at a field that it sets. */
  readonly isPartial: boolean;
  /** Set if this is an older revision of the object's template, of which pods still run. */
  readonly revision?: string;
  /** Its pods, without those of older revisions. */
  readonly currentPods: Pod[];

  constructor(
    /** What a person edits. */
    readonly object: KubeObject,
    template: PodTemplate,
    /** Its pods in the snapshot. A bare Pod is its own. */
    readonly pods: Pod[],
    embedded?: { name: string; spec: unknown },
    private readonly lineage: Lineage = {},
  ) {
    const { custom } = lineage;
    this.labels = template.metadata?.labels ?? {};
    this.annotations = template.metadata?.annotations ?? {};
    this.spec = withPodDefaults(template.spec ?? { containers: [] });
    this.templatePath = template.path;
    this.kind = embedded ? DEPLOYMENT.kind : (custom?.kind ?? object.kind);
    this.name = embedded?.name ?? (custom?.kind ? custom.within : undefined) ?? object.metadata.name;
    this.namespace = object.metadata.namespace;
    const path = template.path.replace(/\.template$/, '') || 'spec';
    // Beside a template anywhere else, a selector may pick anything.
    const isController = !custom || template.path.endsWith('spec.template');
    this.controller = {
      spec: embedded?.spec ?? (isController ? valueAtSteps(object, parseFieldPath(path)) : undefined),
      path,
    };
    this.custom = custom;
    this.isPartial = custom?.isPartial ?? false;
    this.revision = lineage.revision;
    this.currentPods = lineage.currentPods ?? pods;
  }

  /** The older revisions that still run, each as a workload. */
  olderRevisions(): Workload[] {
    const { older = [], commonSource } = this.lineage;
    return older.map(({ name, template, pods }, index) => {
      const ranked = commonSource && { ...commonSource, rank: commonSource.rank + (index + 1) / (older.length + 1) };
      return new Workload(this.object, template, pods, undefined, { revision: name, commonSource: ranked });
    });
  }

  /** A field of the pod template, such as "spec.hostNetwork". Without one, the workload as a whole. */
  at(field?: string): Place {
    const isInCsv = !this.custom && this.kind !== this.object.kind;
    const within = isInCsv ? this.name : this.custom?.within;
    const fields: Fields = {};
    if (within !== undefined) fields[isInCsv ? 'deployment' : 'template'] = [within];
    if (this.pods.length > 0 && this.kind !== POD.kind) fields.pods = [String(this.pods.length)];
    return {
      subject: this.object,
      path: field === undefined ? undefined : this.pathOf(field),
      within,
      fields,
      pod: this.contextOf(field),
    };
  }

  /** A field of the controller's spec, such as "replicas". */
  atController(field: string): Place {
    return { ...this.at(), path: joinPaths(this.controller.path, field) };
  }

  private pathOf(field: string): string {
    const moved = this.custom?.moved.find(([start]) => isWithin(field, start));
    if (!moved) return joinPaths(this.templatePath, field);
    const [inPod, inObject] = moved;
    return joinPaths(inObject, field.slice(inPod.length).replace(/^\./, ''));
  }

  private contextOf(field = ''): PodContext | undefined {
    const { commonSource, revision, hasOffspring = false } = this.lineage;
    if (!commonSource && !this.isPartial) return undefined;
    const written = this.custom ? howWritten(this.custom, field) : 'no';
    return { field, written, isPartial: this.isPartial, hasOffspring, commonSource, revision };
  }
}

function embeddedWorkloads(store: Store): Workload[] {
  const deployed = new Set(store.ofType(DEPLOYMENT).map(({ metadata }) => `${metadata.namespace}/${metadata.name}`));
  return currentCsvs(store.ofType(CSV)).flatMap((csv) =>
    podTemplatesOf(csv).flatMap((template, index) => {
      const deployment = csv.spec.install?.spec?.deployments?.[index];
      // A manifest of the same name beside a bundle is not what OLM will install.
      const isDeployed = isObserved(csv) && deployed.has(`${csv.metadata.namespace}/${deployment?.name}`);
      return isDeployed ? [] : [new Workload(csv, template, [], deployment)];
    }),
  );
}

function standaloneWorkloads(store: Store, config: Config): Workload[] {
  const families = groupBy(
    store.objects.filter((object) => tierOf(object) >= 0),
    (object) => topMakerOf(object, store),
  );
  // A cluster may have been asked for no more than the apiVersion, kind and metadata of owners.
  const isBare = (object: KubeObject): boolean => store.coverage !== undefined && Object.keys(object).length === 3;
  const customPods = new Map<KubeObject, CustomPod[]>();
  for (const object of store.objects) {
    const found = customPodsOf(object, config);
    if (found.length > 0 && !isBare(object)) customPods.set(object, found);
  }
  const { commonSources, parents } = commonSourcesOf([...families.keys()], new Set(customPods.keys()), store);

  return store.objects.flatMap((object) => {
    const commonSource = commonSources.get(object);
    const members = families.get(object);
    if (!members) {
      const lineage = { commonSource, hasOffspring: parents.has(object) };
      return (customPods.get(object) ?? []).map(
        (custom) => new Workload(object, custom, [], undefined, { ...lineage, custom }),
      );
    }
    const pods = members.filter((member) => isA(member, POD));
    return podTemplatesOf(object).map((template) => {
      const { current, older } = revisionsOf(object, template, pods, store);
      const own = older.length > 0 ? { source: object, rank: 0 } : undefined;
      return new Workload(object, template, pods, undefined, {
        currentPods: current,
        older,
        commonSource: commonSource ?? own,
      });
    });
  });
}

/** Every workload in the target namespaces, whatever the selector says. Context for checks on other objects. */
export const allWorkloads: View<Workload[]> = defineView({
  needs: [...WORKLOAD_TIERS.flat(), CSV, POD_TEMPLATE, 'custom-kinds' as const].map((type) => ({
    type,
    role: 'subjects',
  })),
  compute: (_, { store, scope, config }) =>
    [...standaloneWorkloads(store, config), ...embeddedWorkloads(store)].filter(({ object }) => scope.reaches(object)),
});

/** The workloads under test, each followed by its older revisions that still run. */
export const workloads: View<Workload[]> = defineView({
  uses: { allWorkloads, operatorFamily },
  compute({ allWorkloads, operatorFamily }, { scope }) {
    // A label may be on the running pods alone.
    const isPicked = ({ object, labels, pods }: Workload): boolean =>
      scope.picksPod(labels) || pods.some((pod) => scope.picksPod(pod.metadata.labels)) || operatorFamily(object);
    return allWorkloads
      .filter((workload) => scope.selects(workload.object) && isPicked(workload))
      .flatMap((workload) => [workload, ...workload.olderRevisions()]);
  },
});
