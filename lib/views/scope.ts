// Which objects are subjects of a run.
import type { V1LabelSelector } from '@kubernetes/client-node';
import type { Config } from '../config/config.ts';
import { SERVICE } from '../kubernetes/api/kinds.ts';
import { isA, type KubeObject, type Labels, typeKeyOf } from '../kubernetes/api/objects.ts';
import { matchesSelector, parseSelector } from '../kubernetes/labels/selectors.ts';
import { CLUSTER_EXTENSION } from '../kubernetes/olm/olm.ts';
import { findPods } from '../kubernetes/pods/find-pods.ts';
import { podTemplatesOf } from '../kubernetes/pods/pod-templates.ts';
import type { Store } from '../snapshot/store.ts';
import { isRecord } from '../support/collections.ts';
import { valueAt } from '../support/field-path.ts';
import { globMatcher } from '../support/text.ts';
import { releaseMembership } from './release.ts';

/** Whether labels match one of the selectors. Without selectors, all do. */
function anyOf(texts: string[]): (labels: Labels | undefined) => boolean {
  const selectors = texts.map(parseSelector);
  return (labels) => selectors.length === 0 || selectors.some((selector) => matchesSelector(selector, labels));
}

export class Scope {
  /** Whether `targets.podSelectors` or `targets.operatorSelectors` pick what has these labels. */
  readonly picksPod: (labels: Labels | undefined) => boolean;
  readonly picksOperator: (labels: Labels | undefined) => boolean;
  private readonly isExcludedService: (name: string) => boolean;
  private readonly namespaces: Set<string>;
  private readonly isExcluded: (namespace: string) => boolean;
  private readonly selector: V1LabelSelector;
  private readonly isOfRelease?: (object: KubeObject) => boolean;

  /** With `isCandidate`, other objects are only context, as those of another unit are. A release needs the `store`. */
  constructor(
    private readonly targets: Config['targets'],
    private readonly isCandidate?: (object: KubeObject) => boolean,
    store?: Store,
  ) {
    if (targets.release !== undefined && store) this.isOfRelease = releaseMembership(targets.release, store);
    this.namespaces = new Set(targets.namespaces);
    this.isExcluded = globMatcher(targets.excludeNamespaces);
    this.isExcludedService = globMatcher(targets.excludeServices);
    this.selector = parseSelector(targets.selector);
    this.picksPod = anyOf(targets.podSelectors);
    this.picksOperator = anyOf(targets.operatorSelectors);
  }

  get isEverything(): boolean {
    return this.namespaces.size === 0;
  }

  hasNamespace(namespace: string): boolean {
    return (this.isEverything || this.namespaces.has(namespace)) && !this.isExcluded(namespace);
  }

  /** Whether the object stands in a place under test, whatever its labels. */
  reaches(object: KubeObject): boolean {
    if (object.metadata.namespace) return this.hasNamespace(object.metadata.namespace);
    if (object.kind === 'Namespace' && this.isExcluded(object.metadata.name)) return false;
    if (isA(object, CLUSTER_EXTENSION) && object.spec.namespace && this.hasNamespace(object.spec.namespace))
      return true;
    return (
      this.isEverything || [object.kind, typeKeyOf(object)].some((name) => this.targets.clusterKinds.includes(name))
    );
  }

  /** Whether it is of the release, and the selector picks it by its own labels or by those of a pod template in it. */
  selects(object: KubeObject): boolean {
    if (this.isCandidate?.(object) === false || this.isOfRelease?.(object) === false) return false;
    if (!this.selector.matchExpressions) return true;
    return [object, ...podTemplatesOf(object), ...findPods(object)].some(({ metadata }) => {
      const labels = valueAt(metadata, 'labels');
      return matchesSelector(this.selector, isRecord(labels) ? (labels as Labels) : {});
    });
  }

  includes(object: KubeObject): boolean {
    if (isA(object, SERVICE) && this.isExcludedService(object.metadata.name)) return false;
    return this.reaches(object) && this.selects(object);
  }
}
