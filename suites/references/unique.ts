import { isDeepStrictEqual } from 'node:util';
import { compliant, defineCheck, nonCompliant, type Result, unknown } from '../../lib/check/check.ts';
import { describeObject } from '../../lib/kubernetes/api/objects.ts';
import { groupBy } from '../../lib/support/collections.ts';
import { declarations, type ObjectDeclaration } from '../../lib/views/references/redeclared.ts';
import { bundle } from '../bundle/examples.ts';

/** A hook is applied at its own time, and may well stand in for an object that comes later. */
const phaseOf = ({ object: { metadata } }: ObjectDeclaration): string =>
  `${metadata.annotations?.['helm.sh/hook']}/${metadata.annotations?.['argocd.argoproj.io/hook']}`;

/** Kubebuilder and the Operator SDK give the samples of all versions of an API one name. */
const sampledVersionOf = ({ object, locate }: ObjectDeclaration): string =>
  /(^|\/)config\/samples\//.test(locate()?.file ?? '') ? object.apiVersion : '';

const occasionOf = (declaration: ObjectDeclaration): string =>
  `${phaseOf(declaration)}/${sampledVersionOf(declaration)}`;

function* resultsOn([first, ...others]: ObjectDeclaration[]): Generator<Result> {
  if (!first) return;
  const name = describeObject(first.object);
  const differing = others.filter(
    ({ variant, object }) =>
      variant !== first.variant || (variant === undefined && !isDeepStrictEqual(object, first.object)),
  );
  const at = first.locate();
  const where = at ? ` in ${at.file}${at.line ? `, line ${at.line}` : ''}` : '';
  for (const { object } of differing)
    yield nonCompliant(object, `${name} is also declared${where}, with other content. Only one can be applied.`);
  if (differing.length > 0) return;
  yield others.length > 0 && first.variant === undefined
    ? unknown(
        first.object,
        `${name} is declared twice, and a snapshot of an earlier release does not tell whether its values differ. Take it again.`,
      )
    : compliant(first.object, `${name} is declared in one way.`);
}

const settings = (name: string, mode: string): string =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\ndata: {mode: ${mode}}`;

const example = (secondName: string): string =>
  bundle({ manifests: { 'a.yaml': settings('settings', 'fast'), 'b.yaml': settings(secondName, 'slow') } });

export const unique = defineCheck({
  id: 'references-unique',
  suite: 'references',
  tags: ['core'],
  mandatoryIn: ['default'],
  passesAnything: true,
  description:
    "One unit, such as a chart or an application, does not declare one object twice with different content. Loose files are no unit, a hook may repeat an object, and so may an operator's `config/samples` in another API version.",
  rationale:
    'An installer then refuses the unit, or applies whichever comes last, and an edit to the other has no effect.',
  remediation: 'Merge the two declarations, or rename one.',
  examples: { failing: example('settings'), passing: example('overrides') },
  inputs: { declarations },
  skipReason: 'The input has no chart, kustomization or other unit.',
  *run({ declarations }) {
    for (const entries of declarations)
      for (const together of entries.length > 1 ? groupBy(entries, occasionOf).values() : [entries])
        yield* resultsOn(together);
  },
});
