import * as z from 'zod';
import { configSchema } from '../config/schema.ts';
import { changeSchema } from './change-schema.ts';
import { fixSchema } from './fix-schema.ts';
import { frameworkReportSchema } from './frameworks-schema.ts';

const verdict = z.enum(['certified', 'not-certified', 'incomplete']);
const unitName = z.string().optional().describe('The name of the unit that it belongs to.');
const count = z.int().nonnegative();
const location = z.object({
  file: z.string(),
  line: z.int().positive(),
  revision: z.string().optional().describe("The Git revision that holds the file, if it is not the working tree's."),
});

const reportObject = z.object({
  status: z.enum(['compliant', 'non-compliant', 'waived', 'unknown']),
  apiVersion: z.string(),
  kind: z.string(),
  namespace: z.string().optional(),
  name: z.string(),
  container: z.string().optional(),
  unit: unitName,
  path: z.string().optional().describe('The field that was judged.'),
  location: location.optional().describe('From files: the line of that field.'),
  reason: z.string(),
  fields: z.record(z.string(), z.array(z.string())),
  waiver: z
    .object({
      reason: z.string(),
      expires: z.string().optional(),
      owner: z.string().optional(),
      ticket: z.string().optional(),
    })
    .optional(),
  fix: fixSchema.optional().describe('The edit that repairs the finding.'),
  outlook: z.enum(['may-change', 'final']).optional().describe('Whether waiting can change it.'),
  values: z.array(z.string()).optional().describe('Digests of the values at fault. A baseline knows only these.'),
  fingerprint: z.string().describe('Stays the same when lines move and pods get new names.'),
});

const checkReport = z.object({
  id: z.string(),
  suite: z.string(),
  mandatory: z.boolean(),
  description: z.string(),
  rationale: z.string(),
  remediation: z.string(),
  tags: z.array(z.string()),
  mandatoryIn: z.array(z.string()).describe('The profiles that the check names as making it mandatory.'),
  certsuite: z
    .object({
      comparison: z.enum(['same', 'stricter', 'more lenient', 'mixed']),
      difference: z.string().optional(),
      partial: z.string().optional().describe("Which half of certsuite's check was decided."),
    })
    .optional(),
  status: z.enum(['passed', 'failed', 'skipped', 'error']),
  reason: z.string().optional().describe('Why it was skipped, or what it could not see.'),
  sawOnlyPart: z.boolean().optional().describe('Something that it needed went unseen, whether or not it also failed.'),
  examined: count.optional().describe('How many of its results are about something that is worth a certificate.'),
  counts: z.object({ compliant: count, nonCompliant: count, waived: count, unknown: count }),
  objects: z
    .array(reportObject)
    .describe('All but the compliant ones, of which the first 100 unless selection.allObjects.'),
});

const source = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('cluster'),
    context: z.string(),
    server: z.string(),
    serverVersion: z.string().optional(),
    impersonating: z.string().optional(),
    clusterUid: z.string().optional().describe('The UID of the namespace kube-system, if it may be read.'),
    user: z.string().optional().describe("The kubeconfig's user."),
  }),
  z.object({
    type: z.literal('files'),
    inputs: z.array(z.string()).optional().describe('The arguments of --from.'),
    files: z.array(z.string()),
    skipped: z.array(z.object({ file: z.string(), reason: z.string() })),
    excluded: z.array(z.string()).optional().describe('The paths that --exclude or inputs.exclude left out.'),
    notDeployed: z
      .array(z.object({ path: z.string(), files: count, reason: z.string() }))
      .optional()
      .describe('The paths that are out of scope because nothing deploys them.'),
    repositoryPrefix: z
      .string()
      .optional()
      .describe("The path from the repository's root to the folder that locations start from."),
  }),
]);

const unseen = z.object({
  cause: z.string().optional().describe('A word for the kind of reason. Entries with one cause have one remedy.'),
  kind: z.string(),
  namespace: z.string().optional(),
  name: z.string(),
  unit: unitName,
  location: location.optional(),
  reason: z.string().describe('Why it could not be judged, and how to supply it.'),
  digest: z.string().optional().describe('Of its declaration. A baseline knows it only while this stays the same.'),
  accepted: z.string().optional().describe('The reason of the entry in acceptUnseen that covers it.'),
  expires: z.string().optional().describe('The last day on which that entry holds.'),
  blocking: z.boolean().describe('It keeps the run from being certified.'),
});

const coverage = z.object({
  objects: count.describe('The objects that were judged.'),
  workloads: count,
  files: count,
  outOfScope: z.object({ objects: count, workloads: count, files: count }),
  unseen: z.array(unseen),
  withoutSchema: z
    .array(z.object({ apiVersion: z.string(), kind: z.string(), count }))
    .optional()
    .describe('The declared custom resources that were not validated, since no valid CRD serves them.'),
});

const unit = z.object({
  name: z.string(),
  kind: z.string().describe('What it is, such as chart, kustomization, bundle, catalog or HelmRelease.'),
  verdict: z.enum([...verdict.options, 'not-applicable']),
  deployment: z.string().optional().describe('Units with the same value are deployed together, and see each other.'),
  note: z.string().optional().describe('What was assumed in rendering it.'),
  rendering: z
    .object({
      kubeVersion: z.string().optional(),
      release: z.string().optional(),
      namespace: z.string().optional(),
      values: z.array(z.string()).optional(),
      set: z.array(z.string()).optional(),
      fetched: z
        .array(z.object({ url: z.string(), version: z.string().optional(), digest: z.string() }))
        .optional()
        .describe("What --fetch got for it, each by its archive's or manifest's SHA-256, or its commit."),
      variables: z.array(z.string()).optional().describe("The config's variables that stood in for a Secret's."),
    })
    .optional(),
});

const waiverUse = z.object({
  list: z.enum(['waivers', 'acceptUnseen']),
  index: count.describe("Its place in that list of the report's config."),
  status: z.enum(['used', 'unused', 'expired', 'not-assessed']),
  matches: count,
});

export const reportSchema = z.object({
  apiVersion: z.literal('kube-certify/v1'),
  kind: z.literal('Report'),
  verdict,
  tool: z.object({ name: z.string(), version: z.string() }),
  snapshot: z.object({ digest: z.string(), takenAt: z.string(), objects: count, source }),
  coverage: coverage.optional().describe('What was judged, out of scope or unseen. Reports of 0.1.0 lack it.'),
  units: z.array(unit).optional().describe('The charts, kustomizations, bundles, catalogs and GitOps applications.'),
  frameworks: z.array(frameworkReportSchema).optional(),
  change: changeSchema.optional(),
  selection: z.object({
    profile: z.string().optional(),
    checks: z.string().optional().describe('The --checks expression.'),
    narrowed: z.boolean().describe('The expression narrowed the profile, so the verdict is not on the whole profile.'),
    allObjects: z.boolean(),
  }),
  config: configSchema.describe('The config in effect, with flags and defaults applied.'),
  policies: z
    .array(z.object({ apiVersion: z.string(), kind: z.string(), metadata: z.object({ name: z.string() }) }))
    .optional()
    .describe('The ValidatingAdmissionPolicies that ran as checks, with their bindings and parameters, each whole.'),
  problems: z.array(
    z.object({
      severity: z.enum(['error', 'warning']),
      message: z.string(),
      location: location.optional(),
      unit: unitName,
    }),
  ),
  waivers: z.array(waiverUse).optional().describe('What became of each waiver, and of each entry in acceptUnseen.'),
  operators: z.array(
    z.object({
      kind: z.string(),
      name: z.string(),
      namespace: z.string().optional(),
      version: z.string().optional().describe('Of a CSV, or the one that a ClusterExtension has installed.'),
      installMode: z.string().optional(),
      targetNamespaces: z.array(z.string()).describe('Empty for AllNamespaces, and when there is no install mode.'),
      tenant: z.boolean().describe('It watches chosen namespaces, and not its own.'),
      failure: z.string().optional().describe("OLM's reason, if it failed the install."),
    }),
  ),
  notCovered: z
    .array(
      z.object({
        id: z.string(),
        suite: z.string(),
        mandatory: z.boolean(),
        tags: z.array(z.string()),
        mandatoryIn: z.array(z.string()),
        needs: z.string().describe('Completes the sentence "It needs …".'),
      }),
    )
    .optional()
    .describe(
      'The checks of certsuite that the profile or expression asks for, and that reading the API cannot decide.',
    ),
  documents: z
    .array(z.object({ file: z.string(), line: z.int().positive(), text: z.string() }))
    .optional()
    .describe('The text of each document in which a finding has an edit, without comments and redacted values.'),
  checks: z.array(checkReport),
});
