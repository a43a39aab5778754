// The `target` of a patch.
import { groupOf, type KubeObject } from '../../../../kubernetes/api/objects.ts';
import { matchesSelector, parseSelector } from '../../../../kubernetes/labels/selectors.ts';
import { textAt } from '../../source-files.ts';

/** `names` are all that the object has had, as kustomize tries the earlier ones too. */
export function isTargetOf(target: unknown, { apiVersion, kind, metadata }: KubeObject, names: string[]): boolean {
  const matches = (key: string, ...values: string[]): boolean => {
    const pattern = textAt(target, key);
    return !pattern || values.some((value) => new RegExp(`^(?:${pattern})$`).test(value));
  };
  const selects = (key: string, labels?: Record<string, string>): boolean =>
    matchesSelector(parseSelector(textAt(target, key) ?? ''), labels);
  try {
    return (
      matches('kind', kind) &&
      matches('group', groupOf(apiVersion)) &&
      matches('name', ...names) &&
      selects('labelSelector', metadata.labels) &&
      selects('annotationSelector', metadata.annotations)
    );
  } catch {
    // Go takes some patterns that JavaScript refuses. Such a patch still applies, but no finding points at it.
    return false;
  }
}
