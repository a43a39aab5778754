// The config that `init` writes. What was found is set, and what only the user can know is a comment.
import { relative } from 'node:path';
import type { Config } from '../lib/config/config.ts';
import { withPathsFrom } from '../lib/config/paths.ts';
import { PROFILES } from '../lib/config/profiles.ts';
import { type Certification, certifySnapshot } from '../lib/evaluate/certify.ts';
import { passesOver } from '../lib/evaluate/passes.ts';
import type { Snapshot } from '../lib/snapshot/snapshot.ts';
import { uniqueSorted } from '../lib/support/collections.ts';
import { listed, plural, printable } from '../lib/support/text.ts';
import { isWellFormed, wellFormedImages } from '../lib/views/images/images.ts';
import { indirectImages } from '../lib/views/images/indirect-images.ts';
import { workloads } from '../lib/views/workloads/workloads.ts';
import { scopeOf, sourceOf } from '../reports/wording.ts';
import { tenancyLines } from './proposed-operators.ts';
import { inputDrafts } from './starter-inputs.ts';
import { acceptanceLines, waiverLines, yaml } from './starter-drafts.ts';

/** A section with one key, which is a comment with an example unless values were found. */
function section(name: string, key: string, why: string, found: string[], example: string): string[] {
  const setting = found.length > 0 ? `${key}: ${yaml(found)}` : `# ${key}: ${example}`;
  return [`${name}:`, `  # ${why}`, `  ${setting}`];
}

/** What was given as flags, so that later runs need none. */
function settingLines({ inputs, kubernetes, policies }: Config): string[] {
  const entries = (settings: Record<string, string | string[] | undefined>, indent: string): string[] =>
    Object.entries(settings).flatMap(([key, value]) => (value?.length ? `${indent}${key}: ${yaml(value)}` : []));
  const sections = Object.entries({ inputs, kubernetes }).flatMap(([name, settings]) => {
    const lines = entries(settings, '  ');
    return lines.length > 0 ? [`${name}:`, ...lines] : [];
  });
  return [...sections, ...entries({ policies }, '')];
}

/** `folder` is where the config will lie, and so where its paths start. */
export function starterConfig(snapshot: Snapshot, certification: Certification, folder: string): string {
  const report = certifySnapshot(snapshot, certification);
  const { config } = certification;
  const { targets, profile = 'default' } = config;
  const passes = passesOver(snapshot, config);
  const tenancy = tenancyLines(passes);
  const found = passes.map(({ inputs }) => inputs.valuesOf({ workloads, wellFormedImages, indirectImages }));
  const foundWorkloads = found.flatMap((inPass) => inPass.workloads);
  const namespaces = uniqueSorted(foundWorkloads.flatMap(({ namespace }) => namespace ?? []));
  const registries = uniqueSorted(
    found
      .flatMap((inPass) => [...inPass.wellFormedImages, ...inPass.indirectImages.uses.filter(isWellFormed)])
      .map(({ parsed }) => parsed.registry),
  );
  const installModes = uniqueSorted(report.operators.flatMap(({ installMode }) => installMode ?? []));
  const tenants = report.operators.filter(({ tenant }) => tenant).map(({ name }) => name);
  const unread =
    report.checks.some((check) => check.sawOnlyPart) || report.problems.some(({ severity }) => severity === 'error');

  const blocks = [
    [
      `# Written by "kube-certify init" for ${sourceOf(report)}, ${scopeOf(report)}.`,
      `# It found ${plural(foundWorkloads.length, 'workload')} and ${plural(report.operators.length, 'operator')}.`,
      ...(unread ? ['# Not everything could be read, so the lists may be short. "kube-certify run" says why.'] : []),
      '# Every key is optional. config/example.yaml in the package shows them all.',
      'apiVersion: kube-certify/v1',
    ],
    [
      `# Which checks run, and which decide the verdict: ${listed([...PROFILES.keys()], 'or')}.`,
      ...(tenants.length > 0 ? [`# Consider "tenant", since these watch other namespaces: ${listed(tenants)}.`] : []),
      `profile: ${profile}`,
    ],
    [
      ...section(
        'targets',
        'namespaces',
        "The namespaces under test. Without them: all in files, and in a cluster the context's or, with -A, all.",
        targets.namespaces,
        yaml(namespaces.length > 0 ? namespaces : ['shop']),
      ),
      targets.selector ? `  selector: ${yaml(targets.selector)}` : '  # selector: "app.kubernetes.io/part-of=shop"',
    ],
    [
      ...section(
        'images',
        'allowedRegistries',
        'Where images may come from. Any that are listed are in use now: take out those that you do not trust.',
        registries,
        '["registry.example.com"]',
      ),
      ...(config.images.readRegistries ? ['  readRegistries: true'] : []),
    ],
    section(
      'operators',
      'allowedInstallModes',
      'The install modes that operators may run in. Any that are listed are in use now.',
      // The key would also apply to the operators that are only proposed.
      tenancy.length > 0 ? [] : installModes,
      '["SingleNamespace", "MultiNamespace"]',
    ),
    tenancy,
    section('labels', 'required', 'Keys that every workload must carry.', [], yaml(config.labels.required)),
    settingLines(withPathsFrom(relative(folder, '.') || '.', config)),
    ...inputDrafts(snapshot.entries),
    waiverLines(report),
    acceptanceLines(report),
  ].filter((lines) => lines.length > 0);
  return `${blocks.map((lines) => lines.map(printable).join('\n')).join('\n\n')}\n`;
}
