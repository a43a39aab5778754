// The config file. config/config.schema.json is generated from this.
import * as z from 'zod';
import { dnsLabelFault, dnsSubdomainFault, labelKeyFault, labelValueFault } from '../kubernetes/labels/label-syntax.ts';
import { parseSelector } from '../kubernetes/labels/selectors.ts';
import { INSTALL_MODES } from '../kubernetes/olm/olm.ts';
import { parseToleration } from '../kubernetes/placement/toleration-text.ts';
import { messageOf } from '../support/errors.ts';
import { frameworkSchema } from './framework-schema.ts';
import { PROFILES } from './profiles.ts';

/** Text that `faultOf` has nothing against. */
export const validatedText = (faultOf: (text: string) => string | undefined): z.ZodString =>
  z.string().superRefine((text, context) => {
    const fault = faultOf(text);
    if (fault) context.addIssue({ code: 'custom', message: `"${text}" ${fault}` });
  });

const parsedBy = (parse: (text: string) => unknown, what: string): z.ZodString =>
  validatedText((text) => {
    try {
      return void parse(text);
    } catch (error) {
      return `is not ${what}: ${messageOf(error)}`;
    }
  });

const list = <Item extends z.ZodType>(
  item: Item,
  description: string,
  fallback: z.output<Item>[] = [],
): z.ZodDefault<z.ZodArray<Item>> =>
  z
    .array(item)
    .default(() => [...fallback])
    .describe(description);

const text = z.string().regex(/\S/, 'must not be empty');
const namespace = validatedText(dnsLabelFault);
const domain = validatedText(dnsSubdomainFault);
const labelKey = validatedText(labelKeyFault);
const selector = parsedBy(parseSelector, 'a label selector');
const registry = validatedText((entry) =>
  /^[^\s@*]+$/.test(entry) && !entry.includes('://')
    ? undefined
    : 'must be a host with an optional path, such as quay.io/team',
);

const expires = z.iso
  .date('must be a date such as 2027-03-31')
  .optional()
  .describe('The last day on which it holds, in UTC.');

const waiver = z.strictObject({
  check: text.describe("The check's id."),
  reason: text.describe('Why the finding is accepted. The report shows it.'),
  kind: text.optional(),
  namespace: text.optional(),
  name: text.optional(),
  container: text.optional(),
  path: text.optional().describe("The finding's field, such as *.hostNetwork."),
  unit: text.optional(),
  expires,
  owner: text.optional().describe('Who answers for it.'),
  ticket: text.optional().describe('Where its repair is tracked.'),
});

const acceptance = z.strictObject({
  reason: text.describe('Why it may stay unseen. The report shows it.'),
  kind: text.optional(),
  namespace: text.optional(),
  name: text.optional(),
  file: text.optional(),
  unit: text.optional(),
  expires,
});

const attestation = z.strictObject({
  framework: text.describe("The framework's id."),
  control: text.describe('The id of one of its manual controls.'),
  statement: text.describe('What was confirmed, and how. The report shows it.'),
  by: text,
  date: z.iso.date('must be a date such as 2027-03-31').describe('The day on which it was confirmed.'),
  expires,
});

const chart = z.strictObject({
  path: text.describe("The chart's folder or archive."),
  name: text.optional().describe('The chart that a HelmRelease or Application names, of which this is a local copy.'),
  release: text.optional(),
  namespace: namespace.optional(),
  values: list(text, 'Values files.'),
  set: list(text, "KEY=VALUE pairs, as for helm's --set."),
});

const source = z
  .strictObject({
    url: text.describe('The repository as the input names it.'),
    path: text.optional().describe('A checkout or a copy of it.'),
    mirror: text.optional().describe('Where --fetch asks in its place.'),
  })
  .refine(({ path, mirror }) => (path === undefined) !== (mirror === undefined), 'needs either path or mirror');

const cluster = z.strictObject({
  name: text,
  server: text,
  project: text.optional(),
  labels: z.record(z.string(), z.string()).default({}),
  annotations: z.record(z.string(), z.string()).default({}),
});

export const configSchema = z.strictObject({
  apiVersion: z.literal('kube-certify/v1').default('kube-certify/v1'),
  profile: z
    .enum([...PROFILES.keys()])
    .optional()
    .describe('Which checks run, and which are mandatory.'),
  checks: z
    .strictObject({
      mandatory: list(text, 'Check expressions. These run, and decide the verdict.'),
      advisory: list(text, 'Check expressions. These run, and do not decide the verdict.'),
      skip: list(text, 'Check expressions. These are reported as skipped.'),
    })
    .prefault({}),
  targets: z
    .strictObject({
      namespaces: list(namespace, 'The namespaces under test.'),
      excludeNamespaces: list(text, 'Namespaces to leave out. * stands for any run of characters.'),
      selector: selector.default('').describe("Narrows the subjects by their own or their pod template's labels."),
      podSelectors: list(
        selector,
        'Only workloads whose pods match one of these are under test, and those of the operators under test and their operands.',
      ),
      operatorSelectors: list(selector, 'Only operators whose own labels match one of these are under test.'),
      release: text.optional().describe('Narrows the subjects to one Helm release.'),
      excludeServices: list(text, 'Names of Services to leave out. * stands for any run of characters.'),
      clusterKinds: list(text, 'Cluster-scoped kinds that are subjects though the run is limited to namespaces.'),
      crdSuffixes: list(z.string(), 'CRDs whose names end in one of these are under test too.'),
    })
    .prefault({}),
  operators: z
    .strictObject({
      allowedInstallModes: list(z.enum(INSTALL_MODES), 'The install modes that operators may run in.'),
      maxCatalogBundles: z
        .int()
        .positive()
        .default(1000)
        .describe("The most bundles that an operator's catalog may hold."),
    })
    .prefault({}),
  tenancy: z
    .strictObject({
      namespaces: list(namespace, 'The tenant namespaces. Default: every target namespace.'),
      operators: list(
        z.strictObject({
          namespace,
          deployment: text,
          targets: list(namespace, 'The namespaces that it watches. Empty means all.'),
        }),
        'Operators that were installed without OLM.',
      ),
    })
    .prefault({}),
  labels: z
    .strictObject({
      required: list(labelKey, 'Keys that every workload carries.', ['app.kubernetes.io/name']),
      retiredDomains: list(
        z.strictObject({ from: domain, to: domain }),
        'Key prefixes that were moved to another domain.',
      ),
      ownership: list(labelKey, 'Keys that claim that a controller owns the object.'),
    })
    .prefault({}),
  wording: z
    .strictObject({
      retiredTerms: list(z.strictObject({ from: text, to: text }), 'Old names and their replacements.'),
      allow: list(text, 'Case-sensitive text that may keep an old name. * stands for any run of non-blank characters.'),
    })
    .prefault({}),
  images: z
    .strictObject({
      allowedRegistries: list(registry, 'Hosts, each with an optional path, that images may come from.'),
      floatingTags: list(text, 'Tags that move. * stands for any run of characters.', [
        'latest',
        'main',
        'master',
        'stable',
        'edge',
        'nightly',
        'dev',
      ]),
      readRegistries: z.boolean().default(false).describe('Ask the registries about images, as --registries does.'),
      platforms: list(
        z.string().regex(/^\w+\/\w+(\/[\w.]+)?$/, 'must be a platform such as linux/arm64'),
        'The platforms that every image has.',
      ),
      mirrors: list(z.strictObject({ from: registry, to: registry }), 'Where to ask in place of a registry.'),
      signatures: list(
        z.strictObject({ images: text, key: text }),
        'The public key that has signed the images that match a pattern.',
      ),
    })
    .prefault({}),
  placement: z
    .strictObject({
      tolerations: list(
        parsedBy(parseToleration, 'a toleration'),
        'Tolerations that every workload has, as key[=value]:effect[:seconds].',
      ),
      nodeSelector: z
        .record(labelKey, validatedText(labelValueFault))
        .default({})
        .describe('Node selector terms that every workload has.'),
    })
    .prefault({}),
  ports: z
    .strictObject({ extraProtocols: list(text, 'Protocols that a port name may start with, besides the usual ones.') })
    .prefault({}),
  helm: z
    .strictObject({ skipReleases: list(text, 'Helm releases that the checks on releases leave out.') })
    .prefault({}),
  inputs: z
    .strictObject({
      exclude: list(text, 'Patterns for paths to leave out. They count as out of scope.'),
      include: list(text, 'Patterns for paths to judge although they look like fixtures or examples.'),
    })
    .prefault({}),
  kubernetes: z
    .strictObject({
      version: z
        .string()
        .regex(/^v?1\.\d+(\.\d+\S*)?$/, 'must be a Kubernetes release such as 1.34')
        .optional()
        .describe("The release to judge by. In a cluster the default is the server's."),
      apiVersions: list(text, 'Further APIs that the target serves, as GROUP/VERSION or GROUP/VERSION/KIND.'),
      crds: list(text, 'Files or folders with CRDs to validate custom resources with. They are not under test.'),
    })
    .prefault({}),
  charts: list(chart, 'How to render each chart. One chart may stand several times.'),
  sources: list(source, "Where another repository's content is: a local folder, or a mirror."),
  clusters: list(cluster, "The clusters that an ApplicationSet's cluster generator finds."),
  variables: z
    .record(z.string(), z.string())
    .default({})
    .describe('Stand-ins for the Flux variables that come from a Secret. The report shows them.'),
  fetch: z
    .strictObject({
      allow: list(
        text,
        'The only hosts, with their ports, that --fetch may contact. * stands for any run of characters.',
      ),
    })
    .prefault({}),
  units: list(
    z.strictObject({ name: text, paths: z.array(text).min(1) }),
    'Charts and kustomizations that are deployed together.',
  ),
  workloads: list(
    z.strictObject({ group: z.string(), kind: text, templates: z.array(text) }),
    'Where custom kinds keep their pod templates. An empty list means that a kind has none.',
  ),
  waivers: list(waiver, 'Accepted findings. All keys but reason and expires take * and ?.'),
  acceptUnseen: list(
    acceptance,
    'What may stay unseen in a certified run. All keys but reason and expires take * and ?.',
  ),
  frameworks: list(
    z.union([text, frameworkSchema]),
    'Further frameworks: cis, nsa, a file, or the framework itself. Their checks join the run as mandatory.',
  ),
  attestations: list(attestation, 'What people have confirmed of the controls that no check decides.'),
  policies: list(text, 'Files or folders with ValidatingAdmissionPolicies to run as checks.'),
  plugins: list(text, "Modules with a team's own checks, relative to the config file."),
  pluginSettings: z
    .record(z.string(), z.record(z.string(), z.unknown()))
    .optional()
    .describe("Settings for the checks of plugins, under each check's id. The report shows them."),
});
