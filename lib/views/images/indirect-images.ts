// The images that something will start later: those in env variables, flags, relatedImages and custom resources.
import type { Config } from '../../config/config.ts';
import { CONFIG_MAP } from '../../kubernetes/api/kinds.ts';
import { describeObject, isA, type KubeObject, typeKey, typeKeyOf } from '../../kubernetes/api/objects.ts';
import { imagesInSpec, imagesInSetting, promisesImage } from '../../kubernetes/images/image-settings.ts';
import { CLUSTER_EXTENSION, CSV, type Csv, deploymentConfigOf } from '../../kubernetes/olm/olm.ts';
import { findPods } from '../../kubernetes/pods/find-pods.ts';
import { ARGO_APPLICATION_SET, FLUX_RESOURCE_SET, installerOf } from '../../kubernetes/pods/installers.ts';
import { podKindOf } from '../../kubernetes/pods/pod-kinds.ts';
import { isWorkloadKind, podTemplatesOf } from '../../kubernetes/pods/pod-templates.ts';
import { REDACTED } from '../../snapshot/redact.ts';
import type { Entry } from '../../snapshot/snapshot.ts';
import { isWithin } from '../../support/field-path.ts';
import { customResources } from '../objects/objects.ts';
import { csvs } from '../operators/operators.ts';
import { packagedImages } from '../operators/packaged-images.ts';
import type { Place } from '../place.ts';
import { lookup } from '../resources.ts';
import { defineView, type View } from '../view.ts';
import { Container, containers, containersIn } from '../workloads/containers.ts';
import { Workload } from '../workloads/workloads.ts';
import { type ImageUse, imageUse, imagesOfWorkload } from './images.ts';
import { type ConfigMaps, type Variable, type VariableHolder, variablesOf } from './variables.ts';

export interface IndirectImages {
  /** Malformed ones too. Each place has the field `source`, such as "env AGENT_IMAGE". */
  uses: ImageUse[];
  /** Settings that name an image whose reference the snapshot does not hold. */
  unseen: { place: Place; reason: string }[];
}

interface ImageSetting extends Variable {
  kind: 'env' | 'flag';
}

const VARIABLE = /\$\(([\w.-]+)\)/g;

function flagsOf(container: VariableHolder): ImageSetting[] {
  const { command = [], args = [] } = container.spec;
  const words = [
    ...command.map((text, index) => ({ text, field: `command[${index}]` })),
    ...args.map((text, index) => ({ text, field: `args[${index}]` })),
  ].flatMap(({ text, field }, index, all) => {
    if (!/^-[a-z]*c$/.test(all[index - 1]?.text ?? '')) return { text, field };
    // A script for `sh -c`. What the shell will put in place of a variable is not known here.
    return text.split(/[\s;\\]+/).map((word) => ({ text: word.includes('$') ? '' : word.replace(/["']/g, ''), field }));
  });
  return words.flatMap(({ text, field }, index): ImageSetting[] => {
    const [, name, value] = /^(--?[A-Za-z][\w.-]*)(?:=(.*))?$/s.exec(text) ?? [];
    const next = words[index + 1];
    if (!name) return [];
    if (value !== undefined) return [{ kind: 'flag', name, value, at: () => container.at(field) }];
    return next && !next.text.startsWith('-')
      ? [{ kind: 'flag', name, value: next.text, at: () => container.at(next.field) }]
      : [];
  });
}

const LONGEST_EXPANSION = 4096;

function addSettings(container: VariableHolder, configMaps: ConfigMaps, found: IndirectImages): void {
  const variables = variablesOf(container, configMaps).map(({ name, value, at }): ImageSetting => ({
    kind: 'env',
    name,
    value,
    at,
  }));
  const lastOfName = new Map<string, ImageSetting>();
  for (const variable of variables) lastOfName.set(variable.name, variable);
  const values = new Map<string, string | undefined>();
  const listed = new Set<string>();
  // Variables that double each other would otherwise fill the memory.
  const expand = (text: string, other: string): string => {
    const known = values.get(other);
    return known === undefined || known.length > LONGEST_EXPANSION ? text : known;
  };

  for (const setting of variables.concat(flagsOf(container))) {
    const { kind, name, value: written = '' } = setting;
    const hasReference = written.includes('$(');
    const value = hasReference ? written.replace(VARIABLE, expand) : setting.value;
    if (kind === 'env') values.set(name, value);
    const isOverridden = kind === 'env' && lastOfName.get(name) !== setting;
    // --agent-image=$(AGENT_IMAGE) is fixed at the variable.
    const isAlias = hasReference && listed.has(/^\$\((.+)\)$/.exec(written)?.[1] ?? '');
    if (isOverridden || isAlias) continue;

    const source = `${kind} ${name}`;
    const place = (): Place => {
      const at = setting.at();
      return { ...at, key: source, fields: { ...at.fields, source: [source] } };
    };
    if (value === undefined || value.includes(REDACTED) || (hasReference && value.search(VARIABLE) >= 0)) {
      if (!promisesImage(name)) continue;
      const cause = value?.includes(REDACTED) ? 'was redacted' : 'is filled in only when the pod starts';
      found.unseen.push({
        place: { ...place(), fields: { image: [], ...place().fields } },
        reason: `The ${source} names an image, but its value ${cause}. Write the reference into the manifest.`,
      });
      listed.add(name);
      continue;
    }
    for (const text of imagesInSetting(name, value, container.spec.image)) {
      found.uses.push(imageUse(text, place()));
      listed.add(name);
    }
  }
}

/** The images that these containers are told about in env variables and flags. */
function imagesNamedBy(holders: VariableHolder[], configMaps: ConfigMaps = { named: () => undefined }): IndirectImages {
  const found: IndirectImages = { uses: [], unseen: [] };
  for (const holder of holders) addSettings(holder, configMaps, found);
  // Many containers may read one entry of a ConfigMap.
  const seen = new Set<string>();
  const isFirst = ({ text, place: { subject, path } }: ImageUse): boolean =>
    !isA(subject, CONFIG_MAP) || seen.size < seen.add(`${describeObject(subject)} ${path} ${text}`).size;
  return { ...found, uses: found.uses.filter(isFirst) };
}

export const relatedImagesOf = (csv: Csv): ImageUse[] =>
  (csv.spec.relatedImages ?? []).map(({ name, image }, index) =>
    imageUse(image, {
      subject: csv,
      path: `spec.relatedImages[${index}].image`,
      key: name,
      fields: { source: ['relatedImages'] },
    }),
  );

/** The images, direct and indirect, of the deployments as the CSV writes them, whether or not they run. */
export function deploymentImagesOf(csv: Csv): IndirectImages {
  const parts = podTemplatesOf(csv).map((template, index) => {
    const workload = new Workload(csv, template, [], csv.spec.install?.spec?.deployments?.[index]);
    const containers = containersIn(workload.spec).map((slot) => new Container(workload, slot));
    const { uses, unseen } = imagesNamedBy(containers);
    return { uses: [...imagesOfWorkload(workload, containers), ...uses], unseen };
  });
  return { uses: parts.flatMap(({ uses }) => uses), unseen: parts.flatMap(({ unseen }) => unseen) };
}

function specImagesOf(subject: KubeObject, config: Config): ImageUse[] {
  if (isA(subject, CSV) || podKindOf(subject, config.workloads)?.templates?.length === 0) return [];
  const found = imagesInSpec(subject);
  const pods = found.length > 0 ? findPods(subject, config.workloads) : [];
  // The images of containers are a workload's.
  const owned = [
    ...(isWorkloadKind(subject) ? podTemplatesOf(subject).map(({ path }) => path) : []),
    ...pods.flatMap(({ isPartial, path, containerPaths = [] }) => (isPartial ? containerPaths : path)),
  ];
  return found
    .filter(({ path }) => !owned.some((base) => isWithin(path, base)))
    .map(({ path, text }) => imageUse(text, { subject, path, fields: { source: [path] } }));
}

/** OLM puts an install's variables into every container of its operator. */
function variablesOfInstall(subject: KubeObject): VariableHolder[] {
  const overrides = deploymentConfigOf(subject);
  if (!overrides) return [];
  const { config: spec, path } = overrides;
  const namespace = isA(subject, CLUSTER_EXTENSION) ? subject.spec.namespace : subject.metadata.namespace;
  return [{ workload: { namespace }, spec, at: (field) => ({ subject, path: `${path}.${field}` }) }];
}

/** The images in an installer's values are judged in what it rendered, and a chart adds its own tag to a bare repository. */
function imagesOfResource({ object, installs }: Entry, config: Config): ImageUse[] {
  if (!installerOf(object)) return specImagesOf(object, config);
  const isTemplate = [ARGO_APPLICATION_SET, FLUX_RESOURCE_SET].some((type) => typeKey(type) === typeKeyOf(object));
  if (installs && (installs.unseen === undefined || isTemplate)) return [];
  return specImagesOf(object, config).filter(({ text }) => /[:@][^/]*$/.test(text));
}

/** An entry that a container reads is judged at the ConfigMap. */
const configMaps: View<ConfigMaps> = { ...lookup(CONFIG_MAP), needs: [{ type: CONFIG_MAP, role: 'subjects' }] };

export const indirectImages: View<IndirectImages> = defineView({
  uses: { containers, csvs, customResources, packagedImages, configMaps },
  compute({ containers, csvs, customResources, packagedImages, configMaps }, { config, store }) {
    const { uses, unseen } = imagesNamedBy([...containers, ...customResources.flatMap(variablesOfInstall)], configMaps);
    const inSpecs = customResources.flatMap((subject) => imagesOfResource(store.entryOf(subject), config));
    return { uses: [...uses, ...csvs.flatMap(relatedImagesOf), ...inSpecs, ...packagedImages], unseen };
  },
});
