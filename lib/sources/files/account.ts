import type { Unit } from '../../snapshot/units.ts';

export type Fetched = NonNullable<NonNullable<Unit['rendering']>['fetched']>[number];

/** What went into one unit beside the files that it names. */
export interface UnitAccount {
  fetched: Fetched[];
  /** Sentences on what was assumed. */
  notes: string[];
  /** The real paths that a chart's missing dependencies and the remote bases were taken from. */
  uses: string[];
}
