// Makes ValidatingAdmissionPolicies, and runs them in this process.
import { checksOfReport } from '../../lib/run/policies.ts';
import { builtinType } from '../../lib/kubernetes/api/kinds.ts';
import { groupKindOf } from '../../lib/kubernetes/api/objects.ts';
import { certifyText, documents, outcomeOf } from './checks.ts';

const apiVersion = 'admissionregistration.k8s.io/v1';

export const rule = (group, resources, more = {}) => ({
  apiGroups: [group],
  apiVersions: ['*'],
  operations: ['CREATE'],
  resources: [resources].flat(),
  ...more,
});

/** On Deployments, unless `spec` says otherwise. */
export const policy = (name, expression, spec = {}) => ({
  apiVersion,
  kind: 'ValidatingAdmissionPolicy',
  metadata: { name },
  spec: { matchConstraints: { resourceRules: [rule('apps', 'deployments')] }, validations: [{ expression }], ...spec },
});

export const binding = (policyName, spec = {}, name = policyName) => ({
  apiVersion,
  kind: 'ValidatingAdmissionPolicyBinding',
  metadata: { name },
  spec: { policyName, validationActions: ['Deny'], ...spec },
});

/** The outcome of each policy in `rules`, which also holds their bindings and parameters. */
export const runPolicies = (rules, objects, config = {}) =>
  certifyText(checksOfReport(rules), documents(objects), config).checks.map(outcomeOf);

/** "true", "false", "error" or "unknown": what each expression gives on the object. */
export function resultsOf(expressions, object) {
  const policies = expressions.map((expression, index) => policy(`row-${index}`, expression));
  return runPolicies(policies, [object]).map(({ status, findings: [finding] }) => {
    if (finding) return finding.reason.includes('ended in an error') ? 'error' : 'false';
    return status === 'passed' ? 'true' : 'unknown';
  });
}

/** The API path at which an object of one of Kubernetes' own kinds is created. */
export function collectionOf(object) {
  const { apiVersion, metadata } = object;
  const place = metadata.namespace ? `/namespaces/${metadata.namespace}` : '';
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${place}/${builtinType(groupKindOf(object)).resource}`;
}
