// A chart or a kustomization that is rendered by itself.
import { hash } from 'node:crypto';
import type { Unit } from '../../snapshot/units.ts';
import type { Cause } from '../../snapshot/unseen.ts';
import { unique } from '../../support/collections.ts';
import { UsageError } from '../../support/errors.ts';
import { type Context, forUnit } from './context.ts';
import type { ManifestGroup } from './group.ts';
import { faultyFile, type Manifest, skippedFile } from './manifest.ts';
import { isFolder, realPath, reportedPath } from './paths.ts';
import { asRenderFailure, MissingPart } from './render.ts';
import type { Package } from './walk.ts';

/** With these, the package itself is sound. */
const LACKS: Cause[] = ['not-fetched', 'fetch-failed', 'no-source', 'other-tool'];

interface RenderJob {
  unit: Unit;
  /** The file that makes it a package. */
  file: string;
  uses: string[];
  /** What else decides its output. */
  settings?: unknown;
  /** Gets a context with the unit's own account. */
  render(context: Context): Promise<Manifest[]>;
}

function withAccount(unit: Unit, { account: { fetched, notes } }: Context): Unit {
  const note = unique([unit.note ?? [], notes].flat()).join(' ');
  return { ...unit, ...(note && { note }), ...(fetched.length > 0 && { rendering: { ...unit.rendering, fetched } }) };
}

function digestOf({ path, files: own }: Package, { uses, settings }: RenderJob, { files }: Context): string {
  const paths = unique(
    [...uses.filter((used) => !isFolder(used)), ...(isFolder(path) ? own : [])].map(reportedPath),
  ).sort();
  return `sha256:${hash('sha256', JSON.stringify([paths.map((file) => files.text(realPath(file))), settings]))}`;
}

/** A fault is a usage error if --from names the package, and else one problem among the folder's results. */
export async function renderAsUnit(found: Package, job: RenderJob, shared: Context): Promise<ManifestGroup> {
  const { path, isNamed } = found;
  const { unit, file, uses, settings, render } = job;
  const group = { unit, path: realPath(path), uses, manifests: [] };
  if (shared.skips?.(group, { paths: uses, settings: { rendering: unit.rendering, settings } })) return group;
  const context = forUnit(shared);
  try {
    const manifests = await render(context);
    return { ...group, unit: withAccount(unit, context), manifests, uses: [...uses, ...context.account.uses] };
  } catch (error) {
    const failure = asRenderFailure(error);
    const { cause, details } = failure;
    const message = `The ${unit.kind} ${reportedPath(path)} cannot be rendered: ${failure.message}`;
    if (LACKS.includes(cause)) {
      if (details) context.onNotice?.(`${message}:\n${details}`);
      const part = failure instanceof MissingPart ? failure.part : { location: { file: reportedPath(file), line: 1 } };
      return {
        ...group,
        unseen: { cause, ...part, unit: unit.name, reason: `${message}.`, digest: digestOf(found, job, context) },
        manifests: [skippedFile(reportedPath(file), 'It needs something that is not in the input.')],
      };
    }
    if (isNamed) throw new UsageError(details ? `${message}:\n${details}` : `${message}.`);
    const advice = details ? ` Run with "--from ${reportedPath(path)}" to see why.` : '';
    return { ...group, manifests: [faultyFile(reportedPath(file), `${message}.${advice}`)] };
  }
}
