import { defineCheck } from '../../lib/check/check.ts';
import { isObserved, type KubeObject, typeKeyOf } from '../../lib/kubernetes/api/objects.ts';
import { reportedHealth } from '../../lib/kubernetes/health/custom-resources.ts';
import type { Health } from '../../lib/kubernetes/health/health.ts';
import { isWorkloadKind, podTemplatesOf } from '../../lib/kubernetes/pods/pod-templates.ts';
import { customResources } from '../../lib/views/objects/objects.ts';
import { resultOf } from './results.ts';

/** Their owners keep them as history, and say themselves whether the latest one works. */
const HISTORY = new Set(['Revision.serving.knative.dev', 'CertificateRequest.cert-manager.io']);

/** health-workloads judges a Rollout or a DeploymentConfig. */
const isWorkload = (object: KubeObject): boolean => isWorkloadKind(object) && podTemplatesOf(object).length > 0;

interface SelfReport {
  object: KubeObject;
  health: Health;
}

/** The highest of its controllers that report their health. Resources that own each other have none. */
function topOwnerOf(object: KubeObject, byUid: Map<string | undefined, SelfReport>): SelfReport | undefined {
  const ownerOf = ({ metadata }: KubeObject): SelfReport | undefined =>
    byUid.get(metadata.ownerReferences?.find(({ controller }) => controller)?.uid);
  const owners: SelfReport[] = [];
  for (let owner = ownerOf(object); owner; owner = ownerOf(owner.object)) {
    if (owners.includes(owner)) return undefined;
    owners.push(owner);
  }
  return owners.at(-1);
}

const example = (condition: string): string => `
  apiVersion: example.com/v1
  kind: Database
  metadata: {name: orders, uid: 7c1e52b0, generation: 1}
  status:
    observedGeneration: 1
    conditions: [${condition}]`;

export const workingCustomResources = defineCheck({
  id: 'health-conditions',
  suite: 'health',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    'A custom resource does not say, at its current generation, that `Ready` or `Available` is false or that `Stalled` or `Degraded` is true. One that is `Reconciling`, or whose status is behind its spec, is in progress. One without these conditions is not examined.',
  rationale:
    'Only its operator knows whether a database or a certificate works, and the conditions are where it says so.',
  remediation: 'Correct the cause that the condition gives. The log of its operator may say more.',
  examples: {
    failing: example('{type: Ready, status: "False", reason: VolumeFull, message: The data volume is full.}'),
    passing: example('{type: Ready, status: "True", reason: Running}'),
  },
  inputs: { resources: customResources },
  skipReason: 'No custom resource that reports its health was read from a cluster.',
  *run({ resources }) {
    const reports = resources.flatMap((object) => {
      const health = isObserved(object) && !isWorkload(object) && reportedHealth(object);
      return health ? { object, health } : [];
    });
    const byUid = new Map(reports.map((report) => [report.object.metadata.uid, report]));
    for (const { object, health } of reports) {
      const top = topOwnerOf(object, byUid);
      // An owner that passes the fault on is what a person edits.
      const isEchoed = top?.health.state === health.state && health.state !== 'working';
      if (!isEchoed && !(top && HISTORY.has(typeKeyOf(object)))) yield resultOf(object, health);
    }
  },
});
