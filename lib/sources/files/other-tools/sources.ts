// Tells the sources of tools that kube-certify does not run from manifests.
import { basename, dirname } from 'node:path';
import { groupOf, isObserved } from '../../../kubernetes/api/objects.ts';
import type { Manifest } from '../manifest.ts';

export interface OtherTool {
  /** How reports and acceptUnseen name one of its projects. */
  kind: string;
  /** What the project holds, and how to have that judged. */
  reason: string;
  /** The names of its sources. */
  names?: RegExp;
  /** Whether a YAML file is one of its sources. */
  writes?: (text: string, manifest: Manifest) => boolean;
  /** Whether a file that cannot be read as a manifest is one of its templates or values, if it lies in a project. */
  fillsIn?: (text: string) => boolean;
}

const HELMFILE_NAME = /^helmfile([-_.].*)?\.ya?ml$/;
const HELMFILE_KEY = /^(helmfiles|helmDefaults):|^#.*\$schema=\S*helmfile/m;

const isHelmfile = (text: string, { file, entries }: Manifest): boolean =>
  entries.length === 0 &&
  (HELMFILE_NAME.test(basename(file)) ||
    basename(dirname(file)) === 'helmfile.d' ||
    HELMFILE_KEY.test(text) ||
    (/^releases:/m.test(text) && /[\s{]chart: /.test(text)));

const YTT_CODE =
  /^ *#@( +(load\(|(def|if|for)\b.*:$|\w+ = )|(data|overlay|yaml|schema|library)\/\w)|^[^#\n]*[:-] +#@ \S/m;
/** What a manifest carries as text, such as the overlays of a Carvel App, does not make it a template. */
const BLOCK_SCALAR = /^( *)[^ \n].*[:-] [|>][-+\d]*\n(?:(?:\1 .*)?\n)*/gm;

const withoutBlocks = (text: string): string => `${text.replaceAll('\r', '')}\n`.replace(BLOCK_SCALAR, '');

const isYtt = (text: string): boolean => text.includes('#@') && YTT_CODE.test(withoutBlocks(text));

const isSkeleton = (text: string, { entries, problems }: Manifest): boolean =>
  entries.length + problems.length > 0 && text.includes('${{') && /\$\{\{ *values\./.test(withoutBlocks(text));

const isIstioOperator = (text: string, { entries }: Manifest): boolean =>
  /^kind: *["']?IstioOperator\b/m.test(text) &&
  !/^kind:(?! *["']?IstioOperator\b)/m.test(text) &&
  entries.every(({ object }) => groupOf(object.apiVersion) === 'install.istio.io');

const hasVariableName = (_: string, { entries }: Manifest): boolean =>
  entries.length > 0 && entries.every(({ object }) => /\(\([\w.-]+\)\)/.test(object.metadata.name));

const certify = (command: string): string =>
  `Certify the output of "${command}", and accept the project in acceptUnseen.`;

export const OTHER_TOOLS: OtherTool[] = [
  {
    kind: 'Helmfile',
    reason: `It holds the releases of helmfile. ${certify('helmfile template')}`,
    names: /(^|[\\/])(helmfile([-_.][^\\/]*)?|helmfile\.d[\\/][^\\/]+)\.gotmpl$/,
    writes: isHelmfile,
    fillsIn: (text) => text.includes('{{') || !/^(apiVersion|metadata):/m.test(text),
  },
  {
    kind: 'Jsonnet',
    reason: `It holds Jsonnet. ${certify('jsonnet')}`,
    names: /\.(jsonnet|libsonnet)$|(^|[\\/])jsonnetfile\.json$/,
  },
  { kind: 'Ytt', reason: `It holds templates of ytt. ${certify('ytt')}`, writes: isYtt },
  {
    kind: 'IstioOperator',
    reason: `It holds the settings from which Istio is installed. ${certify('istioctl manifest generate')}`,
    writes: isIstioOperator,
  },
  {
    kind: 'Fleet',
    reason:
      "It holds the Helm settings of Rancher's Fleet. Certify what Fleet deploys, and accept the project in acceptUnseen.",
    writes: (text, { file }) => /^fleet\.ya?ml$/.test(basename(file)) && /^ *helm:/m.test(text),
  },
  {
    kind: 'Ansible',
    reason:
      'It holds the templates of an Ansible role. Certify what they yield, and accept the project in acceptUnseen.',
    writes: (text, { file }) =>
      /(^|\/)roles\/[^/]+\/templates\//.test(file) && /\{[{%]/.test(text) && /^kind:/m.test(text),
  },
  {
    kind: 'Backstage',
    reason:
      'It holds the skeleton of a Backstage template. Certify what that generates, and accept the project in acceptUnseen.',
    writes: isSkeleton,
  },
  {
    kind: 'Placeholders',
    reason:
      'It holds objects with a ((placeholder)) in their names. Certify them once that is filled in, and accept the project in acceptUnseen.',
    writes: hasVariableName,
  },
];

/** What comes from a cluster is no source, whatever text it carries. */
export const toolOf = (text: string, manifest: Manifest): OtherTool | undefined =>
  manifest.entries.some(({ object }) => isObserved(object))
    ? undefined
    : OTHER_TOOLS.find(({ writes }) => writes?.(text, manifest));
