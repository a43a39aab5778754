// The Roles and webhook configurations that OLM makes of a CSV, held to the API server's rules.
import type { Result } from '../../lib/check/check.ts';
import { releasesFor } from '../../lib/kubernetes/api/releases.ts';
import { namedStruct } from '../../lib/kubernetes/api/schemas.ts';
import { judgeBuiltin } from '../../lib/kubernetes/validation/builtin-objects.ts';
import type { Fault } from '../../lib/kubernetes/validation/faults.ts';
import { isRecord } from '../../lib/support/collections.ts';
import { parseFieldPath, valueAt } from '../../lib/support/field-path.ts';
import { quoted } from '../../lib/support/text.ts';
import type { BundleCsv } from '../../lib/views/operators/bundles.ts';
import { type CsvRule, faultAt } from './rules.ts';

/** OLM reads the CSV into its own types, which drops unknown fields. */
function faultsOf(value: unknown, type: string, path: string, version: string | undefined): Fault[] {
  const releases = releasesFor(version);
  return judgeBuiltin(value, namedStruct(type, releases), releases, parseFieldPath(path), { dropsUnknown: true })
    .faults;
}

function entriesAt({ subject }: BundleCsv, path: string): [Record<string, unknown>, string][] {
  const list = valueAt(subject, ...path.split('.'));
  return (Array.isArray(list) ? list : []).flatMap((item, index) =>
    isRecord(item) ? [[item, `${path}[${index}]`]] : [],
  );
}

const ROLE_KINDS = { permissions: 'Role', clusterPermissions: 'ClusterRole' };

export const madeRoles: CsvRule = function* (csv, _, { config }): Generator<Result> {
  for (const [field, kind] of Object.entries(ROLE_KINDS))
    for (const [{ rules, serviceAccountName }, at] of entriesAt(csv, `spec.install.spec.${field}`)) {
      const role = { metadata: { name: 'role' }, rules };
      for (const { path, reason } of faultsOf(role, `rbac.v1.${kind}`, at, config.kubernetes.version))
        yield faultAt(csv.subject, path, `OLM makes a ${kind} of this, in which ${reason}`, String(serviceAccountName));
    }
};

const COPIED = [
  'rules',
  'failurePolicy',
  'matchPolicy',
  'objectSelector',
  'sideEffects',
  'timeoutSeconds',
  'admissionReviewVersions',
  'reinvocationPolicy',
];
/** What the CSV calls the fields that OLM does not copy by name. */
const SOURCES = {
  name: 'generateName',
  'clientConfig.service.path': 'webhookPath',
  'clientConfig.service.port': 'containerPort',
  'webhook.conversionReviewVersions': 'admissionReviewVersions',
  'webhook.clientConfig.service.path': 'webhookPath',
  'webhook.clientConfig.service.port': 'containerPort',
};

function madeOf(definition: Record<string, unknown>): [value: unknown, type: string] {
  const { type, generateName: name, webhookPath: path, containerPort, admissionReviewVersions } = definition;
  const clientConfig = {
    service: { name: 'service', namespace: 'operators', path: path ?? null, port: containerPort || 443 },
  };
  if (type === 'ConversionWebhook') {
    const webhook = { clientConfig, conversionReviewVersions: admissionReviewVersions ?? null };
    return [{ strategy: 'Webhook', webhook }, 'apiextensions.v1.CustomResourceConversion'];
  }
  const copied = Object.fromEntries(Object.entries(definition).filter(([field]) => COPIED.includes(field)));
  const struct = type === 'MutatingAdmissionWebhook' ? 'MutatingWebhook' : 'ValidatingWebhook';
  return [{ ...copied, name: name ?? null, clientConfig }, `admissionregistration.v1.${struct}`];
}

export const madeWebhooks: CsvRule = function* (csv, _, { config }): Generator<Result> {
  for (const [definition, at] of entriesAt(csv, 'spec.webhookdefinitions')) {
    const name = String(definition.generateName);
    for (const { path, reason } of faultsOf(...madeOf(definition), at, config.kubernetes.version)) {
      const field = path.slice(at.length + 1);
      const source = Object.entries(SOURCES).find(([made]) => made === field)?.[1] ?? field;
      const text = `The API server would refuse the webhook ${quoted(name)}: ${reason}`;
      yield faultAt(csv.subject, `${at}.${source}`, text, name);
    }
  }
};
