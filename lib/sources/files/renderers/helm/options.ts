import { UsageError } from '../../../../support/errors.ts';

export interface HelmOptions {
  /** Values files, as for helm's --values. */
  values?: string[];
  /** KEY=VALUE pairs, as for helm's --set. */
  set?: string[];
}

export function requireOneChart({ values = [], set = [] }: HelmOptions, count: number): void {
  if (values.length + set.length === 0 || count === 1) return;
  const advice = count > 1 ? ' Give each its values under charts in the config.' : '';
  throw new UsageError(`--values and --set are for one Helm chart, but --from holds ${count || 'none'}.${advice}`);
}
