// How operator and tenancy checks speak of an install.
import type { Fields } from '../../lib/check/check.ts';
import { describeObject } from '../../lib/kubernetes/api/objects.ts';
import type { Condition } from '../../lib/kubernetes/olm/olm.ts';
import { listed, quoted } from '../../lib/support/text.ts';
import type { Watch } from '../../lib/views/operators/operators.ts';

export const watchFields = ({ mode, targets }: Watch): Fields => ({
  installMode: mode ? [mode] : [],
  targetNamespaces: targets,
});

/** "SingleNamespace mode (watching shop)" */
export const describeMode = ({ mode, targets, override }: Watch): string =>
  `${mode} mode${targets.length > 0 ? ` (watching ${listed(targets)})` : ''}` +
  (override ? ` because ${describeObject(override.writtenIn)} sets WATCH_NAMESPACE` : '');

export const modeUnknown = ({ unknown }: Watch): string => `Its install mode is not known: ${unknown}.`;

export const statusFields = ({ reason, message }: Condition = {}): Fields => ({
  reason: reason ? [reason] : [],
  message: message ? [message] : [],
});

/** ' OLM says InstallCheckFailed: "…".', or nothing if it says nothing. */
export function olmSays({ reason, message }: Condition = {}): string {
  const said = [reason, message && quoted(message)].filter(Boolean).join(': ');
  return said && ` OLM says ${said}.`;
}

export const NO_CSV = 'No ClusterServiceVersion is in scope.';
