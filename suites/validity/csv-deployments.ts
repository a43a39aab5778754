// The server stores a CSV whatever its deployments say, and refuses them when OLM creates them.
import type { V1DeploymentSpec } from '@kubernetes/client-node';
import { isA, type KubeObject } from '../../lib/kubernetes/api/objects.ts';
import type { Releases } from '../../lib/kubernetes/api/releases.ts';
import { namedStruct } from '../../lib/kubernetes/api/schemas.ts';
import { CSV } from '../../lib/kubernetes/olm/olm.ts';
import type { Objections } from '../../lib/kubernetes/validation/as-meant.ts';
import { judgeBuiltin } from '../../lib/kubernetes/validation/builtin-objects.ts';
import type { WrittenValue } from '../../lib/kubernetes/validation/type-rules.ts';
import { valueAt } from '../../lib/support/field-path.ts';

type CsvDeploymentSpec = WrittenValue<V1DeploymentSpec>;

const CERTIFICATE_VOLUMES = ['apiservice-cert', 'webhook-cert'];

const servesApi = ({ spec }: KubeObject, deployment: string): boolean =>
  [valueAt(spec, 'webhookdefinitions'), valueAt(spec, 'apiservicedefinitions', 'owned')]
    .flat()
    .some((definition) => valueAt(definition, 'deploymentName') === deployment);

/** OLM gives these volumes to a deployment that serves a webhook or an API, so its containers may mount them. */
function withCertificates(spec: CsvDeploymentSpec): CsvDeploymentSpec {
  const pod = spec.template?.spec;
  if (!pod) return spec;
  const { volumes = [] } = pod;
  const added = CERTIFICATE_VOLUMES.filter((name) => !volumes.some((volume) => volume.name === name)).map((name) => ({
    name,
  }));
  return { ...spec, template: { ...spec.template, spec: { ...pod, volumes: [...volumes, ...added] } } };
}

/** One for each deployment, if the object is a CSV. */
export function deploymentVerdicts(csv: KubeObject, releases: Releases): Objections[] {
  const deployments = isA(csv, CSV) ? (csv.spec?.install?.spec?.deployments ?? []) : [];
  return deployments.map(({ name, spec = {} }, index) =>
    judgeBuiltin(
      servesApi(csv, name) ? withCertificates(spec) : spec,
      namedStruct('apps.v1.DeploymentSpec', releases),
      releases,
      ['spec', 'install', 'spec', 'deployments', index, 'spec'],
      { dropsUnknown: true },
    ),
  );
}
