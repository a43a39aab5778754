import type { Result } from '../../lib/check/check.ts';
import { SERVICE_ACCOUNT } from '../../lib/kubernetes/api/kinds.ts';
import { isA } from '../../lib/kubernetes/api/objects.ts';
import { parseImage } from '../../lib/kubernetes/images/image-reference.ts';
import { dnsSubdomainFault, tooLong } from '../../lib/kubernetes/labels/label-syntax.ts';
import { crdApiVersion } from '../../lib/kubernetes/olm/bundle.ts';
import { examplesOf } from '../../lib/kubernetes/olm/csv-examples.ts';
import { isRelease, parseCsvVersion, parseVersion } from '../../lib/kubernetes/olm/version.ts';
import { unique } from '../../lib/support/collections.ts';
import { valueAt } from '../../lib/support/field-path.ts';
import { repeatsIn } from '../../lib/support/repeats.ts';
import { listed, quoted } from '../../lib/support/text.ts';
import type { Bundle, BundleCsv } from '../../lib/views/operators/bundles.ts';
import { bundle } from './examples.ts';
import { madeRoles } from './made-objects.ts';
import { annotationPath, csvCheck, faultAt } from './rules.ts';

const DEPLOYMENTS = 'spec.install.spec.deployments';

const CASE_SENSITIVE_ANNOTATIONS = [
  'olm.skipRange',
  'olm.targetNamespaces',
  'olm.operatorGroup',
  'olm.operatorNamespace',
  'olm.providedAPIs',
];

export const wrongTypes = ({ subject, faults }: BundleCsv): Result[] =>
  faults.filter(({ dropped }) => dropped).map(({ path, message }) => faultAt(subject, path, `${path} ${message}.`));

function* names({ subject }: BundleCsv): Generator<Result> {
  for (const [path, name] of Object.entries({
    'metadata.name': subject.metadata.name,
    'spec.replaces': subject.spec.replaces,
  })) {
    // OLM writes the name into labels.
    const fault = name && (tooLong(name, 63) ?? dnsSubdomainFault(name));
    if (fault) yield faultAt(subject, path, `${path} is ${quoted(name)}, which ${fault}.`);
  }
}

function* requiredFields({ subject, value }: BundleCsv): Generator<Result> {
  const { install, installModes } = subject.spec;
  const strategy = valueAt(install, 'strategy');
  if (!value.spec.displayName) yield faultAt(subject, 'spec.displayName', 'spec.displayName is required.');
  if (strategy !== 'deployment')
    yield faultAt(
      subject,
      'spec.install.strategy',
      'spec.install.strategy must be "deployment", the only one that OLM has.',
    );
  if (!install?.spec?.deployments?.length) yield faultAt(subject, DEPLOYMENTS, `${DEPLOYMENTS} holds no deployment.`);
  if (!installModes.some(({ supported }) => supported))
    yield faultAt(subject, 'spec.installModes', 'spec.installModes supports no mode. Set "supported: true" on one.');
}

function* versions({ subject, value: { spec } }: BundleCsv, { fact }: Bundle): Generator<Result> {
  const { minKubeVersion = '', release } = spec;
  const written = subject.spec.version;
  const version = parseCsvVersion(written ?? '0');
  if (!version)
    yield faultAt(
      subject,
      'spec.version',
      `spec.version is ${JSON.stringify(written)}, but must be a version such as "1.2.0".`,
    );
  if (minKubeVersion.trim() && !parseVersion(minKubeVersion)) {
    const reason = `spec.minKubeVersion is ${quoted(minKubeVersion)}, but must have three numbers and no "v", as 1.30.0 does.`;
    yield faultAt(subject, 'spec.minKubeVersion', reason);
  }
  if (release === undefined) return;
  const expected = `${fact.metadata.name}-v${version?.raw}-${release}`;
  if (!isRelease(release))
    yield faultAt(
      subject,
      'spec.release',
      `spec.release is ${quoted(release)}, but must be like a prerelease: 2 or 1.rc.`,
    );
  else if (version && !fact.isFlat && subject.metadata.name !== expected)
    yield faultAt(subject, 'metadata.name', `With spec.release, the CSV must be named ${expected}.`, 'release');
  if (subject.metadata.annotations?.['olm.substitutesFor'])
    yield faultAt(
      subject,
      annotationPath('olm.substitutesFor'),
      'A CSV with spec.release cannot also have olm.substitutesFor.',
    );
}

export function* deploymentNames({ subject }: BundleCsv): Generator<Result> {
  const deployments = (subject.spec.install?.spec?.deployments ?? []).map(({ name }, index) => ({
    name,
    path: `${DEPLOYMENTS}[${index}].name`,
  }));
  for (const { name, path } of deployments) {
    const fault = dnsSubdomainFault(name);
    if (fault) yield faultAt(subject, path, `The deployment's name ${quoted(name)} ${fault}.`, name);
  }
  for (const { name, path } of repeatsIn(deployments, ({ name }) => name))
    yield faultAt(subject, path, `Two deployments are named ${quoted(name)}. Rename or remove one.`, name);
}

function* examples({ subject, value: { spec } }: BundleCsv): Generator<Result> {
  const { annotation, items, fault } = examplesOf(subject);
  const at = (reason: string, key?: string): Result => faultAt(subject, annotationPath(annotation), reason, key);
  if (fault) yield at(`${annotation} ${fault}.`);
  const provided = [
    ...(spec.customresourcedefinitions?.owned ?? []).map((api) => `${crdApiVersion(api)} ${api.kind}`),
    ...(spec.apiservicedefinitions?.owned ?? []).map(({ group, version, kind }) => `${group}/${version} ${kind}`),
  ];
  const apis = items.map((item) => {
    const [apiVersion, kind] = [valueAt(item, 'apiVersion'), valueAt(item, 'kind')];
    return typeof apiVersion === 'string' && typeof kind === 'string' ? `${apiVersion} ${kind}` : undefined;
  });
  for (const api of unique(apis)) {
    const advice = provided.length > 0 ? `It owns ${listed(provided, 'and', 4)}` : 'It owns no API';
    if (!api) yield at(`An item of ${annotation} lacks its apiVersion or its kind.`, 'kind');
    else if (!provided.includes(api))
      yield at(`${annotation} has an example of ${api}, which the CSV does not own. ${advice}.`, api);
  }
}

function* annotationCase({ subject }: BundleCsv): Generator<Result> {
  const { annotations = {} } = subject.metadata;
  for (const key of Object.keys(annotations)) {
    const meant = CASE_SENSITIVE_ANNOTATIONS.find((known) => known.toLowerCase() === key.toLowerCase());
    if (!meant || meant === key) continue;
    const path = annotationPath(key);
    yield {
      ...faultAt(subject, path, `The annotation ${key} must be spelt ${meant}, or OLM ignores it.`),
      // OLM starts to heed it.
      fix: meant in annotations ? undefined : { unsafe: true, edits: [{ op: 'rename', path, to: meant }] },
    };
  }
}

function* relatedImages({ subject }: BundleCsv): Generator<Result> {
  for (const [index, { name, image }] of (subject.spec.relatedImages ?? []).entries()) {
    const { fault } = parseImage(image);
    if (fault)
      yield faultAt(
        subject,
        `spec.relatedImages[${index}].image`,
        `The related image ${quoted(image)} is malformed: ${fault}.`,
        name,
      );
  }
}

function shippedAccounts({ subject }: BundleCsv, { firstObjects }: Bundle): Result[] {
  const used = (subject.spec.install?.spec?.deployments ?? []).map(
    ({ spec }) => spec.template.spec?.serviceAccountName,
  );
  const reason =
    "A deployment of the CSV uses this ServiceAccount, so OLM creates it from the CSV's permissions. Remove this manifest.";
  return firstObjects
    .filter((object) => isA(object, SERVICE_ACCOUNT) && used.includes(object.metadata.name))
    .map((account) => faultAt(account, 'metadata.name', reason));
}

export const csv = csvCheck({
  id: 'bundle-csv',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    "A bundle's CSV has valid names and versions, a display name, a supported install mode and a deployment. Its examples are a JSON list of resources that it owns, OLM's annotations have the right letter case, and its related images are well-formed. Its permissions make valid Roles and ClusterRoles. The bundle ships no ServiceAccount that a deployment uses.",
  rationale: '`operator-sdk bundle validate` refuses such a CSV, or OLM fails to install it.',
  remediation:
    "Edit the field that the finding names. If the bundle is generated, edit the CSV's base in `config/manifests`.",
  examples: { failing: bundle({ spec: 'minKubeVersion: v1.30' }), passing: bundle({ spec: 'minKubeVersion: 1.30.0' }) },
  rules: [
    wrongTypes,
    names,
    requiredFields,
    versions,
    deploymentNames,
    examples,
    annotationCase,
    relatedImages,
    shippedAccounts,
    madeRoles,
  ],
  passed: 'Its names, required fields, examples and related images are valid.',
});
