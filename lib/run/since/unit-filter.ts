// Decides, in one reading of one state, which units need not be rendered.
import { relative, sep } from 'node:path';
import type { Since } from '../../snapshot/earlier.ts';
import type { Unit } from '../../snapshot/units.ts';
import type { ManifestGroup } from '../../sources/files/group.ts';
import { isBelow, isFolder } from '../../sources/files/paths.ts';
import { Layers } from '../../sources/files/renderers/kustomize/layers.ts';
import { isRemote } from '../../sources/files/renderers/kustomize/remote.ts';
import { SourceFiles } from '../../sources/files/source-files.ts';
import { inputsOf, isChartFolder, mayMention, type UnitInputs } from '../../sources/files/unit-inputs.ts';
import { getOrCreate } from '../../support/collections.ts';

/** What is known of a change before anything is rendered. Paths start at the checkout's root. */
export interface ChangedPaths {
  files: Set<string>;
  /** Every folder above a changed file. */
  folders: Set<string>;
  /** A changed chart, or a copy that the config names, may be another's dependency by its name alone. */
  doubtsDependencies: boolean;
  /** Finds, in a unit's files, what another unit may need. */
  needed: RegExp;
  /** The same for its values and patches. */
  neededInSettings: RegExp;
}

export interface UnitChoice {
  key: string;
  unit: Unit;
  /** The key of the unit with which it is deployed, or its own. */
  host: string;
  /** The paths and settings that it is rendered from. */
  signature: string;
  isTouched: boolean;
  isSkipped: boolean;
}

/** A kustomization gets a longer name once a chart turns up in its folder. */
const keyOf = ({ unit }: ManifestGroup): string => `${unit?.kind} ${unit?.name.replace(/ \(kustomization\)$/, '')}`;

const hostOf = (group: ManifestGroup): ManifestGroup =>
  group.joinsParent && group.parent?.unit ? hostOf(group.parent) : group;

export class UnitFilter {
  /** By key, the units of the state. One that an application replaces is not among them. */
  readonly decisions = new Map<string, UnitChoice>();
  readonly touchedInstallers: Since['touchedInstallers'] = [];
  private readonly asked = new Map<string, UnitChoice>();
  private readonly needed = new Map<string, boolean>();
  private readonly layers = new Layers(new SourceFiles());

  /** `root` is that of the state's tree. `isWanted` can ask for a unit whose files are the same. */
  constructor(
    private readonly root: string,
    private readonly edits: ChangedPaths,
    private readonly isWanted: (key: string, signature: string) => boolean,
  ) {}

  private fromRoot(path: string): string {
    return relative(this.root, path).replaceAll(sep, '/') || '.';
  }

  /** An application that was not rendered may name a folder in which nothing was looked at. */
  private touches({ paths, settings }: UnitInputs): boolean {
    const { files, folders } = this.edits;
    const below = settings === undefined ? paths.flatMap((path) => this.layers.at(path) ?? []) : [];
    return inputsOf([...paths, ...below.flatMap((layer) => this.layers.usedBy(layer))]).some((path) => {
      const name = this.fromRoot(path);
      return files.has(name) || (folders.has(name) && (settings === undefined || isChartFolder(path)));
    });
  }

  /** A remote base may turn out to be a folder of this checkout. */
  private namesRemote(path: string): boolean {
    const layer = this.layers.at(path);
    return layer !== undefined && this.layers.pathFieldsOf(layer).some((field) => isRemote(field, layer));
  }

  private isInDoubt(paths: string[], signature: string): boolean {
    const { folders, doubtsDependencies, needed, neededInSettings } = this.edits;
    const inputs = inputsOf(paths);
    const charts = paths
      .filter(isChartFolder)
      .flatMap((chart) => [`${chart}/Chart.yaml`, `${chart}/requirements.yaml`]);
    return (
      inputs.length === 0 ||
      neededInSettings.test(signature) ||
      paths.some((path) => this.namesRemote(path)) ||
      inputs.some((path) => !isBelow(path, this.root) || (folders.has(this.fromRoot(path)) && isFolder(path))) ||
      (doubtsDependencies && mayMention(charts, /\bdependencies["']?:/)) ||
      inputs.some((path) => getOrCreate(this.needed, path, () => mayMention([path], needed)))
    );
  }

  readonly skips = (group: ManifestGroup, inputs: UnitInputs): boolean => {
    const { paths, settings, installer } = inputs;
    const isTouched = this.touches(inputs);
    if (isTouched && installer) {
      const { object, origin } = installer;
      this.touchedInstallers.push({ kind: object.kind, name: object.metadata.name, file: origin?.file });
    }
    if (!group.unit) return false;
    const key = keyOf(group);
    const signature = JSON.stringify([paths, settings]).replaceAll(JSON.stringify(this.root).slice(1, -1), '');
    const host = keyOf(hostOf(group));
    const isSkipped =
      settings !== undefined &&
      !isTouched &&
      !this.asked.get(host)?.isTouched &&
      !this.isWanted(key, signature) &&
      !this.isInDoubt(paths, signature);
    this.asked.set(key, { key, unit: group.unit, host, signature, isTouched, isSkipped });
    return isSkipped;
  };

  readonly onRendered = (groups: ManifestGroup[]): void => {
    for (const group of groups) {
      const decision = this.asked.get(keyOf(group));
      if (decision) this.decisions.set(decision.key, decision);
    }
  };

  get skipped(): UnitChoice[] {
    return [...this.decisions.values()].filter(({ isSkipped }) => isSkipped);
  }
}
