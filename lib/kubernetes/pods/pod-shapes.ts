// Recognises containers, and the parts of a pod spec, in one map of a custom resource.
import { isRecord } from '../../support/collections.ts';
import { fieldPath } from '../../support/field-path.ts';

type ShapeFields = Record<string, unknown>;

/** A pod spec put together from a map. */
export interface PodShape {
  spec: ShapeFields;
  /** For a path in the pod, such as spec.containers[0], where it stands in the map. The first that fits counts. */
  moved: [inPod: string, inMap: string][];
  /** The paths of the containers in the map. */
  taken: string[];
}

const HOST_NAMESPACES = ['hostNetwork', 'hostPID', 'hostIPC'];
const PLACEMENT = ['tolerations', 'nodeSelector', 'affinity'];
const CONTAINER_PRIVILEGES = [
  'privileged',
  'capabilities',
  'allowPrivilegeEscalation',
  'readOnlyRootFilesystem',
  'procMount',
];
const CONTAINER_SETTINGS = [
  'args',
  'env',
  'envFrom',
  'resources',
  'ports',
  'volumeMounts',
  'lifecycle',
  'livenessProbe',
  'readinessProbe',
  'startupProbe',
];
const CONTAINER_KEY = /containers?$|^sidecars?$/i;
// Tekton's and Argo's. Pipelines of other makers have steps whose image is a machine's or a blueprint's.
const STEP_KEY = /^(?:steps|stepTemplate|script)$/;
const POD_KEY = /pod(?:Template|Spec|TemplateSpec)?s?$/i;

const isFilled = (value: unknown): value is ShapeFields => isRecord(value) && Object.keys(value).length > 0;
const hasAny = (map: ShapeFields, keys: string[]): boolean => keys.some((key) => map[key] != null);

/** Not one that a version, tag or repository beside it completes. */
const hasWholeImage = (map: ShapeFields): boolean =>
  typeof map.image === 'string' &&
  (/[:@][^/]*$/.test(map.image) || !hasAny(map, ['version', 'tag', 'digest', 'repository', 'registry']));

/** A wildcard, a negation, or one of Kyverno's anchors such as "(name)". */
const isPattern = (map: ShapeFields): boolean =>
  [map.name, map.image].some((text) => typeof text === 'string' && /^[^{$]*\*|^!/.test(text)) ||
  Object.keys(map).some((key) => /^[=^X<]?\(.+\)$/.test(key));

function isContainer(value: unknown, key: string): value is ShapeFields {
  if (!isRecord(value) || isPattern(value) || Array.isArray(value.containers)) return false;
  const isNamedSo = CONTAINER_KEY.test(key) || STEP_KEY.test(key);
  if (typeof value.image !== 'string')
    return isNamedSo && !value.image && (isFilled(value.securityContext) || hasAny(value, CONTAINER_SETTINGS));
  // A map that also has the fields of a pod describes a component, and is searched on its own.
  const isComponent = hasAny(value, [...HOST_NAMESPACES, 'volumes', 'podSecurityContext', 'initContainers']);
  const looksSo = hasAny(value, ['command', 'args', ...(value.name ? ['env', 'securityContext'] : [])]);
  return (
    hasWholeImage(value) &&
    !value.containerSecurityContext &&
    (isNamedSo || (looksSo && !isComponent && key !== 'spec'))
  );
}

/** What may be a container under this key: the items of a list, those of a map by name, or the value itself. */
function candidatesAt(key: string, value: unknown): [path: string, candidate: unknown][] {
  if (Array.isArray(value)) return value.map((item, index) => [fieldPath('', key, index), item]);
  if (!isRecord(value)) return [];
  const isByName = /containers$/i.test(key) && !isContainer(value, key);
  return isByName
    ? Object.entries(value).map(([name, item]) => [fieldPath('', key, name), item])
    : [[fieldPath('', key), value]];
}

/** The key of a security context that is meant for a container, though no container stands around it. */
function loneContextKey({
  containerSecurityContext,
  securityContext,
  podSecurityContext,
}: ShapeFields): string | undefined {
  if (isFilled(containerSecurityContext)) return 'containerSecurityContext';
  const isLone =
    isFilled(securityContext) && (isFilled(podSecurityContext) || hasAny(securityContext, CONTAINER_PRIVILEGES));
  return isLone ? 'securityContext' : undefined;
}

const setsPodFields = (map: ShapeFields, key: string): boolean =>
  HOST_NAMESPACES.some((name) => map[name] === true || map[name] === 'true') ||
  isFilled(map.securityContext) ||
  isFilled(map.podSecurityContext) ||
  (Array.isArray(map.volumes) &&
    map.volumes.some((volume) => isRecord(volume) && volume.name && (volume.hostPath ?? volume.image))) ||
  // Elsewhere these may place something else than pods, by other rules.
  (POD_KEY.test(key) && hasAny(map, PLACEMENT));

/** `key` is the name that the map, or the list that holds it, stands under. */
export function podShapeOf(map: ShapeFields, key: string): PodShape | undefined {
  const lists: Record<'containers' | 'initContainers', ShapeFields[]> = { containers: [], initContainers: [] };
  const moved: PodShape['moved'] = [];
  const taken: string[] = [];
  const add = (container: ShapeFields, path: string, list: keyof typeof lists = 'containers'): void =>
    void moved.push([`spec.${list}[${lists[list].push(container) - 1}]`, path]);

  for (const [name, value] of Object.entries(map)) {
    for (const [path, candidate] of candidatesAt(name, value)) {
      if (!isContainer(candidate, name)) continue;
      add(candidate, path, /init-?containers?$/i.test(name) ? 'initContainers' : 'containers');
      taken.push(path);
    }
  }

  const contextKey = loneContextKey(map);
  if (contextKey) {
    moved.push([`spec.containers[${lists.containers.length}].securityContext`, contextKey]);
    add({ securityContext: map[contextKey] }, '');
  }
  if (moved.length === 0 && !setsPodFields(map, key)) return undefined;

  const podContextKey =
    isFilled(map.podSecurityContext) || contextKey === 'securityContext' ? 'podSecurityContext' : 'securityContext';
  // What a container inherits from its pod is judged at a container, so there is always one.
  const containers = lists.containers.length > 0 ? lists.containers : [{}];
  return {
    spec: { ...map, ...lists, containers, securityContext: map[podContextKey], ephemeralContainers: undefined },
    moved: [...moved, ['spec.securityContext', podContextKey]],
    taken,
  };
}

/** Every container has its image, as the API server demands of a pod. */
export const isWholePodSpec = (map: ShapeFields): boolean =>
  Array.isArray(map.containers) &&
  map.containers.length > 0 &&
  [...map.containers, ...(Array.isArray(map.initContainers) ? map.initContainers : [])].every(
    (container) => isRecord(container) && typeof container.image === 'string' && !isPattern(container),
  );

export const isPodKey = (key: string): boolean => POD_KEY.test(key);
