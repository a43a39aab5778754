// The catalog. Each suite's index has one line per check file.
import type { Check } from '../lib/check/check.ts';
import { compareText } from '../lib/support/collections.ts';
import * as accessControl from './access-control/index.ts';
import * as affiliatedCertification from './affiliated-certification/index.ts';
import * as bundle from './bundle/index.ts';
import * as events from './events/index.ts';
import * as fbc from './fbc/index.ts';
import * as hardening from './hardening/index.ts';
import * as health from './health/index.ts';
import * as images from './images/index.ts';
import * as labels from './labels/index.ts';
import * as lifecycle from './lifecycle/index.ts';
import * as manageability from './manageability/index.ts';
import * as networking from './networking/index.ts';
import * as observability from './observability/index.ts';
import * as operator from './operator/index.ts';
import * as performance from './performance/index.ts';
import * as placement from './placement/index.ts';
import * as platformAlteration from './platform-alteration/index.ts';
import * as podSecurity from './pod-security/index.ts';
import * as preflight from './preflight/index.ts';
import * as rbac from './rbac/index.ts';
import * as references from './references/index.ts';
import * as registry from './registry/index.ts';
import * as tenancy from './tenancy/index.ts';
import * as upgrade from './upgrade/index.ts';
import * as validity from './validity/index.ts';

const suites: Record<string, Check | Check[]>[] = [
  operator,
  tenancy,
  labels,
  events,
  images,
  health,
  references,
  upgrade,
  placement,
  podSecurity,
  validity,
  bundle,
  fbc,
  registry,
  rbac,
  hardening,
  accessControl,
  affiliatedCertification,
  lifecycle,
  manageability,
  networking,
  observability,
  performance,
  platformAlteration,
  preflight,
];

export const checks: readonly Check[] = suites.flatMap((suite) =>
  Object.values(suite)
    .flat()
    .sort((a, b) => compareText(a.id, b.id)),
);
