import type { Unit } from '../../snapshot/units.ts';
import type { Unseen } from '../../snapshot/unseen.ts';
import type { Manifest } from './manifest.ts';
import { realPath } from './paths.ts';

/** Manifests that belong together: those of a unit, or a loose file. */
export interface ManifestGroup {
  /** Absent for a loose file. */
  unit?: Unit;
  /** The real path of the file, the chart or the kustomization. For an application, of its first source. */
  path: string;
  manifests: Manifest[];
  /** The real paths of the files and folders that it was rendered from. */
  uses: string[];
  /** The config or a flag asks for it, so it is judged even if an application deploys it too. */
  isAskedFor?: boolean;
  /** What kept it from being rendered. */
  unseen?: Unseen;
  /** The real paths of the folders that its applications leave to another tool. */
  leftToOthers?: string[];
  /** What declares the application. */
  parent?: ManifestGroup;
  /** It is deployed together with its parent. */
  joinsParent?: boolean;
  /** The groups that gave the application its ConfigMaps and sources. */
  consulted?: ManifestGroup[];
  /** It goes to another cluster than its parent. */
  isRemote?: boolean;
}

export const looseGroup = (manifest: Manifest): ManifestGroup => ({
  path: realPath(manifest.file),
  manifests: [manifest],
  uses: [],
});
