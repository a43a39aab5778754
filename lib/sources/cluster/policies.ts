// A cluster's own policies, with their bindings and the parameters that those name.
import {
  ADMISSION_GROUP,
  type PolicyBinding,
  BINDING_KIND,
  bindingSchema,
  isOfKind,
  type Policy,
  POLICY_KIND,
  type PolicyInput,
} from '../../kubernetes/admission/policy.ts';
import { type KubeObject, nameOf, resourceName, typeKey, typeKeyOf } from '../../kubernetes/api/objects.ts';
import { matchesSelector } from '../../kubernetes/labels/selectors.ts';
import { holdsCredentials } from '../../snapshot/needs.ts';
import { redactField } from '../../snapshot/redact.ts';
import type { ListRight, ServedType } from '../../snapshot/snapshot.ts';
import { getOrCreate } from '../../support/collections.ts';
import { valueAt } from '../../support/field-path.ts';
import { ApiClient } from './client.ts';
import { Connection, type ConnectionOptions } from './connection.ts';
import { discover } from './discovery.ts';
import { pagesOf } from './pages.ts';
import { RequestError } from './request-error.ts';

interface Options extends ConnectionOptions {
  /** The namespaces under test, in which a binding without a namespace finds its parameters. */
  namespaces: string[];
  allNamespaces?: boolean;
  onNotice?: (notice: string) => void;
}

/** Without what only the server keeps, so that an unchanged policy stands alike in every report. */
function asWritten(item: KubeObject, { group, version, kind }: ServedType): KubeObject {
  const { name, namespace, labels } = item.metadata;
  const annotations = { ...item.metadata.annotations };
  delete annotations['kubectl.kubernetes.io/last-applied-configuration'];
  const metadata = { name, namespace, labels, annotations: redactField('annotations', annotations) };
  const apiVersion = group ? `${group}/${version}` : version;
  return JSON.parse(JSON.stringify({ ...item, apiVersion, kind, metadata })) as KubeObject;
}

/** A parameter keeps its data, but for what looks like a credential, because the report carries it. */
function withoutCredentials({ apiVersion, kind, metadata, ...content }: KubeObject): KubeObject {
  return { apiVersion, kind, metadata, ...(redactField('parameters', structuredClone(content)) as object) };
}

class PolicyReader {
  readonly grants: ListRight[] = [];
  private readonly lists = new Map<string, Promise<KubeObject[]>>();

  constructor(
    private readonly client: ApiClient,
    private readonly served: ServedType[],
  ) {}

  private list(type: ServedType, namespace?: string): Promise<KubeObject[]> {
    return getOrCreate(this.lists, `${typeKey(type)}/${namespace}`, async () => {
      this.grants.push({ type, namespace });
      const objects: KubeObject[] = [];
      try {
        for await (const page of pagesOf(this.client, { type, namespace }))
          objects.push(...page.map((item) => asWritten(item, type)));
      } catch (error) {
        if (!(error instanceof RequestError)) throw error;
        const what = `${resourceName(type)} ${namespace ? `in namespace ${namespace}` : 'across the cluster'}`;
        throw new RequestError(
          error.status === 403
            ? `the permission to list ${what} is missing ("kube-certify rbac --cluster-policies" prints it)`
            : `listing ${what} failed (${error.message})`,
        );
      }
      return objects;
    });
  }

  async all(kind: string): Promise<KubeObject[]> {
    const type = this.served.find((each) => each.group === ADMISSION_GROUP && each.kind === kind);
    if (!type) throw new RequestError(`it does not serve the kind ${kind}, which Kubernetes has had since 1.30`);
    return (await this.list(type)).map((object) => ({ ...object, status: undefined }));
  }

  async parameters(
    policy: KubeObject,
    { spec: { paramRef } }: PolicyBinding,
    targets: string[],
  ): Promise<KubeObject[]> {
    const { apiVersion = '', kind = '' } = (valueAt(policy, 'spec', 'paramKind') ?? {}) as Partial<
      NonNullable<Policy['spec']['paramKind']>
    >;
    const type = this.served.find((each) => typeKey(each) === typeKeyOf({ apiVersion: String(apiVersion), kind }));
    if (!type || !paramRef || holdsCredentials(type)) return [];
    const { name, namespace, selector = {} } = paramRef;
    const places = type.namespaced ? (namespace ? [namespace] : targets) : [];
    const inVersion = { ...type, version: apiVersion.replace(/.*\//, '') };
    const objects: KubeObject[] = [];
    for (const place of places.length > 0 ? places : [undefined]) objects.push(...(await this.list(inVersion, place)));
    return objects
      .filter(({ metadata }) => (name ? metadata.name === name : matchesSelector(selector, metadata.labels)))
      .map(withoutCredentials);
  }
}

/** It also reads the parameters that the policies and bindings in `inFiles` name. */
export async function readClusterPolicies(
  options: Options,
  inFiles: PolicyInput[],
): Promise<{ inputs: PolicyInput[]; grants: ListRight[] }> {
  const connection = await Connection.open(options);
  const client = new ApiClient(connection);
  const { namespaces, allNamespaces } = options;
  const targets = namespaces.length > 0 || allNamespaces ? namespaces : [connection.target.namespace];
  try {
    const reader = new PolicyReader(client, (await discover(client)).served);
    const found = await reader.all(POLICY_KIND);
    if (found.length === 0) options.onNotice?.(`The cluster has no ${POLICY_KIND}.`);
    const given = (kind: string): KubeObject[] =>
      inFiles.flatMap(({ object }) => (isOfKind(object, kind) ? object : []));
    const policies = new Map([...found, ...given(POLICY_KIND)].map((policy) => [nameOf(policy), policy]));
    const policyOf = (binding: KubeObject): KubeObject | undefined =>
      policies.get(String(valueAt(binding, 'spec', 'policyName')));
    // The server passes over a binding whose policy does not exist.
    const bindings = (await reader.all(BINDING_KIND)).filter(policyOf);
    found.push(...bindings);
    for (const object of [...bindings, ...given(BINDING_KIND)]) {
      const [policy, binding] = [policyOf(object), bindingSchema.safeParse(object).data];
      if (policy && binding) found.push(...(await reader.parameters(policy, binding, targets)));
    }
    return { inputs: found.map((object) => ({ object, placeOf: () => connection.server })), grants: reader.grants };
  } catch (error) {
    throw error instanceof RequestError ? connection.failure(`its policies cannot be read: ${error.message}.`) : error;
  } finally {
    client.close();
  }
}
