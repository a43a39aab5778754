import type { Result } from '../../lib/check/check.ts';
import type { WebhookDefinition } from '../../lib/kubernetes/olm/bundle.ts';
import { supportedModes } from '../../lib/kubernetes/olm/olm.ts';
import { repeatsIn } from '../../lib/support/repeats.ts';
import { listed, quoted } from '../../lib/support/text.ts';
import type { BundleCsv } from '../../lib/views/operators/bundles.ts';
import { bundle } from './examples.ts';
import { madeWebhooks } from './made-objects.ts';
import { csvCheck, faultAt } from './rules.ts';

export interface Webhook extends WebhookDefinition {
  /** A finding at one of its fields. `fault` is the rest of a sentence that starts with the webhook. */
  fault(field: string, fault: string, key?: string): Result;
}

export const webhooksOf = ({ subject, value }: BundleCsv): Webhook[] =>
  (value.spec.webhookdefinitions ?? []).map((webhook, index) => ({
    ...webhook,
    fault: (field, fault, key = '') =>
      faultAt(
        subject,
        `spec.webhookdefinitions[${index}].${field}`,
        `The webhook ${quoted(webhook.generateName)} ${fault}.`,
        `${webhook.generateName} ${key}`,
      ),
  }));

export const isConversion = ({ type }: WebhookDefinition): boolean => type === 'ConversionWebhook';

export function* webhookDeployments(csv: BundleCsv): Generator<Result> {
  const names = (csv.subject.spec.install?.spec?.deployments ?? []).map(({ name }) => name);
  for (const { deploymentName = '', fault } of webhooksOf(csv))
    if (!names.includes(deploymentName))
      yield fault(
        'deploymentName',
        `names the deployment ${quoted(deploymentName)}, but the CSV has ${listed(names) || 'none'}`,
      );
}

/** Each OLM keeps webhooks away from its own API group, and from the objects that could turn a webhook off. */
export const interceptionsUnder = (olmGroup: string) =>
  function* (csv: BundleCsv): Generator<Result> {
    for (const { rules = [], fault } of webhooksOf(csv))
      for (const [index, { apiGroups = [], resources = [] }] of rules.entries()) {
        for (const group of apiGroups.filter((group) => group === '*' || group === olmGroup))
          yield fault(`rules[${index}].apiGroups`, `intercepts the API group "${group}", which OLM forbids`, group);
        const guarded = resources.filter((resource) =>
          /^(\*|(mutating|validating)webhookconfigurations?)$/i.test(resource),
        );
        if (apiGroups.includes('admissionregistration.k8s.io') && guarded.length > 0)
          yield fault(`rules[${index}].resources`, 'intercepts webhook configurations, which OLM forbids');
      }
  };

export function* conversions(csv: BundleCsv, converts: (webhook: Webhook) => boolean): Generator<Result> {
  const modes = supportedModes(csv.subject);
  const owned = csv.value.spec.customresourcedefinitions?.owned?.map(({ name }) => name) ?? [];
  for (const webhook of webhooksOf(csv).filter(converts)) {
    const { conversionCRDs = [], fault } = webhook;
    if (modes.join() !== 'AllNamespaces')
      yield fault(
        'conversionCRDs',
        `converts CRDs, so the CSV must support AllNamespaces alone, but it supports ${listed(modes) || 'no mode'}`,
      );
    for (const [index, name] of conversionCRDs.entries())
      if (isConversion(webhook) && !owned.includes(name))
        yield fault(`conversionCRDs[${index}]`, `converts the CRD ${name}, which the CSV does not own`, name);
  }
}

export const repeatedNames = (webhooks: Webhook[], keyOf: (webhook: Webhook) => string): Result[] =>
  repeatsIn(webhooks, keyOf).map(({ fault }) => fault('generateName', 'has the name of an earlier one. Rename it'));

const validating = (deploymentName: string): string =>
  bundle({
    spec: `
      webhookdefinitions:
        - type: ValidatingAdmissionWebhook
          generateName: validate.example.com
          deploymentName: ${deploymentName}
          sideEffects: None
          admissionReviewVersions: [v1]`,
  });

export const webhooks = csvCheck({
  id: 'bundle-webhooks',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    "Each webhook of a bundle's CSV would be accepted by the API server, has a name of its own and names one of the CSV's deployments. None intercepts every API group, OLM's own group or webhook configurations. One that converts CRDs converts only owned ones, and AllNamespaces is then the only supported install mode.",
  rationale: 'OLM fails the install of such a CSV, though most of these faults pass `operator-sdk bundle validate`.',
  remediation: 'Edit the entry of `spec.webhookdefinitions` that the finding names.',
  examples: { failing: validating('webhook-server'), passing: validating('widget') },
  rules: [
    webhookDeployments,
    madeWebhooks,
    interceptionsUnder('operators.coreos.com'),
    (csv) => conversions(csv, ({ conversionCRDs = [] }) => conversionCRDs.length > 0),
    (csv) => repeatedNames(webhooksOf(csv), ({ generateName }) => generateName),
  ],
  passed: 'It defines no webhook that OLM refuses.',
});
