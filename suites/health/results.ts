import { compliant, type Result } from '../../lib/check/check.ts';
import { brokenForGood, brokenForNow, inProgress } from '../../lib/check/progress.ts';
import type { KubeObject } from '../../lib/kubernetes/api/objects.ts';
import type { Health } from '../../lib/kubernetes/health/health.ts';

const JUDGES = { working: compliant, 'in-progress': inProgress, broken: brokenForNow, failed: brokenForGood };

export const resultOf = (subject: KubeObject, { state, reason }: Health): Result => JUDGES[state](subject, reason);
