// A chart or a kustomization that is rendered by itself.
import type { Unit } from '../../snapshot/units.ts';
import { UsageError } from '../../support/errors.ts';
import type { Group } from './group.ts';
import { MissingChart } from './renderers/kustomize/build.ts';
import { faultyFile, type Manifest, skippedFile } from './manifest.ts';
import { realPath, reportedPath } from './paths.ts';
import { asRenderFailure } from './render.ts';
import type { Package } from './walk.ts';

interface Job {
  unit: Unit;
  /** The file that makes it a package. */
  file: string;
  uses: string[];
  render(): Promise<Manifest[]>;
}

/** A failure is a usage error if --from names the package, and else one problem among the folder's results. */
export async function renderPackage({ path, isNamed }: Package, { unit, file, uses, render }: Job): Promise<Group> {
  const group = { unit, path: realPath(path), uses };
  try {
    return { ...group, manifests: await render() };
  } catch (error) {
    const failure = asRenderFailure(error);
    const { details } = failure;
    const message = `The ${unit.kind} ${reportedPath(path)} cannot be rendered: ${failure.message}`;
    if (failure instanceof MissingChart) {
      const { name, location } = failure.chart;
      const unseen = {
        cause: failure.cause,
        kind: 'HelmChart',
        name,
        unit: unit.name,
        location,
        reason: `${message}.`,
      };
      return {
        ...group,
        unseen,
        manifests: [skippedFile(reportedPath(file), 'It needs a chart that is not vendored.')],
      };
    }
    if (isNamed) throw new UsageError(details ? `${message}:\n${details}` : `${message}.`);
    const advice = details ? ` Run with "--from ${reportedPath(path)}" to see why.` : '';
    return { ...group, manifests: [faultyFile(reportedPath(file), `${message}.${advice}`)] };
  }
}
