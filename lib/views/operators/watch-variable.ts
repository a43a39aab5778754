// An operator watches what its WATCH_NAMESPACE says. OLM's targets reach it only if the variable asks for them.
import type { V1EnvFromSource, V1EnvVar } from '@kubernetes/client-node';
import { CONFIG_MAP, DEPLOYMENT } from '../../kubernetes/api/kinds.ts';
import { describeObject, isA, isObserved, type KubeObject } from '../../kubernetes/api/objects.ts';
import { CSV, currentCsvs, deploymentConfigOf, SUBSCRIPTION } from '../../kubernetes/olm/olm.ts';
import { podTemplatesOf } from '../../kubernetes/pods/pod-templates.ts';
import { groupBy } from '../../support/collections.ts';
import { configMapKeys } from '../references/config-map-keys.ts';
import { namedObjects } from '../references/named-objects.ts';
import { lookup } from '../resources.ts';
import { defineView, type View } from '../view.ts';
import { isTenantOperator, type Operator, type Watch, watching } from './operators.ts';
import { csvsOf } from './subscriptions.ts';

const VARIABLE = 'WATCH_NAMESPACE';

/** A list of variables that sets it. */
interface WatchSetting {
  writtenIn: KubeObject;
  path: string;
  env: V1EnvVar[];
  index: number;
}

function settingIn(writtenIn: KubeObject, base: string, env: V1EnvVar[] = []): WatchSetting[] {
  const index = env.findLastIndex(({ name }) => name === VARIABLE);
  return index < 0 ? [] : [{ writtenIn, path: `${base}.env[${index}]`, env, index }];
}

export const settingsInPods = (object: KubeObject): WatchSetting[] =>
  podTemplatesOf(object).flatMap(({ path, spec }) =>
    (spec?.containers ?? []).flatMap(({ env }, index) => settingIn(object, `${path}.spec.containers[${index}]`, env)),
  );

function settingsOfInstall(install: KubeObject): WatchSetting[] {
  const overrides = deploymentConfigOf(install);
  return overrides ? settingIn(install, overrides.path, overrides.config.env) : [];
}

/** A container's own variables win over these. */
const sourcesIn = (object: KubeObject): V1EnvFromSource[] => [
  ...(deploymentConfigOf(object)?.config.envFrom ?? []),
  ...podTemplatesOf(object)
    .flatMap(({ spec }) => spec?.containers ?? [])
    .flatMap(({ env, envFrom = [] }) => (env?.some(({ name }) => name === VARIABLE) ? [] : envFrom)),
];

const unseenValue = (cause: string, override: NonNullable<Watch['override']>): Watch => ({
  targets: [],
  unknown: `${describeObject(override.writtenIn)} ${cause}. Give ${VARIABLE} a value under env`,
  override,
});

/** Nothing if only the running pod knows it. */
function valueAt(env: V1EnvVar[], index: number, operator: Operator): string | undefined {
  const { value = '', valueFrom } = env[index] ?? {};
  const field = valueFrom?.fieldRef?.fieldPath;
  if (field === 'metadata.namespace') return operator.namespace;
  if (field === "metadata.annotations['olm.targetNamespaces']") return operator.watch.targets.join();
  if (valueFrom && !value) return undefined;
  const expanded = value.replace(/\$\(([\w.-]+)\)/g, (whole, other: string) => {
    const earlier = env.slice(0, index).findLastIndex(({ name }) => name === other);
    // One step only, so that variables that double each other cannot fill the memory.
    const isPlain = earlier >= 0 && !env[earlier]?.value?.includes('$(');
    return (isPlain ? valueAt(env, earlier, operator) : undefined) ?? whole;
  });
  return /^[\w\s,*-]*$/.test(expanded) ? expanded : undefined;
}

/** With several containers that set it, the operator watches all that any of them does. */
export function watchUnder(settings: WatchSetting[], operator: Operator): Watch {
  const { namespace, watch: installed } = operator;
  const namespacesOf = ({ env, index }: WatchSetting): string[] | undefined =>
    valueAt(env, index, operator)
      ?.split(',')
      .map((name) => name.trim().replace('*', ''));
  const hidden = settings.find((setting) => !namespacesOf(setting));
  if (hidden)
    return unseenValue(`sets ${VARIABLE} to a value that only the running pod knows`, {
      writtenIn: hidden.writtenIn,
      path: hidden.path,
      installed,
    });
  const watchOf = (some: WatchSetting[]): Watch =>
    watching(
      namespace,
      some.flatMap((setting) => namespacesOf(setting) ?? []),
    );
  const differs = ({ targets }: Watch): boolean => targets.join() !== installed.targets.join();
  const cause = settings.find((setting) => differs(watchOf([setting])));
  const watch = watchOf(settings);
  return cause && differs(watch)
    ? { ...watch, override: { writtenIn: cause.writtenIn, path: cause.path, installed } }
    : installed;
}

export type WatchReader = (operator: Operator, settings: WatchSetting[], holders: KubeObject[]) => Watch;

/** As `watchUnder`, unless the variable may come through an `envFrom` of one of `holders`. */
export const watchReader: View<WatchReader> = defineView({
  uses: { namedObjects, keysOf: configMapKeys },
  compute({ namedObjects, keysOf }): WatchReader {
    /** Nothing if its keys are not known. */
    function setsVariable({ prefix = '', configMapRef }: V1EnvFromSource, namespace?: string): boolean | undefined {
      if (!VARIABLE.startsWith(prefix)) return false;
      if (!configMapRef) return undefined;
      const target = { type: CONFIG_MAP, name: configMapRef.name ?? '', namespace };
      const keys = namedObjects.find(target).map(keysOf);
      const isKnown = keys.length > 0 ? keys.every(Boolean) : configMapRef.optional && !namedObjects.unread(target);
      return isKnown ? keys.some((each) => each?.data.includes(VARIABLE.slice(prefix.length))) : undefined;
    }
    return (operator, settings, holders) => {
      // Most Secrets hold credentials. One matters only to a tenant operator whose variable nothing else sets.
      const isOpen = settings.length === 0 && isTenantOperator(operator);
      for (const holder of holders) {
        const source = sourcesIn(holder).find((each) => setsVariable(each, operator.namespace) ?? isOpen);
        const from = source?.configMapRef
          ? `ConfigMap ${source.configMapRef.name}`
          : `Secret ${source?.secretRef?.name}`;
        if (source)
          return unseenValue(`may take ${VARIABLE} from the ${from}, whose values are not read`, {
            writtenIn: holder,
            installed: operator.watch,
          });
      }
      return watchUnder(settings, operator);
    };
  },
});

/** Gives an operator of OLM what it really watches. */
export const withWatchVariable: View<(operator: Operator) => Operator> = defineView({
  uses: {
    subscriptions: lookup(SUBSCRIPTION, { optional: true, everywhere: true }),
    deployments: lookup(DEPLOYMENT, { optional: true }),
    watchReader,
  },
  compute({ subscriptions, deployments, watchReader }, { store, scope }) {
    const csvsIn = groupBy(currentCsvs(store.ofType(CSV)), ({ metadata }) => metadata.namespace);
    return (operator: Operator) => {
      const { object, namespace = '', watch } = operator;
      if (!watch.mode) return operator;
      const unknown =
        (isA(object, CSV) ? subscriptions.unread(namespace) : undefined) ??
        (scope.hasNamespace(namespace) ? deployments.unread(namespace) : undefined);
      if (unknown) return { ...operator, watch: { targets: [], unknown } };

      const subscribed = subscriptions
        .inNamespace(namespace)
        .filter((each) => csvsOf(each, csvsIn.get(namespace) ?? [], subscriptions).some((csv) => csv === object));
      const ofInstall = [object, ...subscribed].flatMap(settingsOfInstall);
      const running = deployments
        .inNamespace(namespace)
        .filter(
          ({ metadata }) =>
            isObserved(object) && metadata.ownerReferences?.some(({ uid }) => uid === object.metadata.uid),
        );
      // OLM puts an install's variables in the place of the CSV's.
      const settings = [
        ...(ofInstall.length > 0 ? ofInstall : settingsInPods(object)),
        ...running.flatMap(settingsInPods),
      ];
      const holders = [...(ofInstall.length > 0 ? [] : [object, ...subscribed]), ...running];
      return { ...operator, watch: watchReader(operator, settings, holders) };
    };
  },
});
