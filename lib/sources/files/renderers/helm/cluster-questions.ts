// What a chart's templates ask about the cluster and the release, to which `helm template` has only one answer.
import { getOrCreate } from '../../../../support/collections.ts';
import type { Context } from '../../context.ts';
import { oncePerRun } from '../../once-per-run.ts';
import { loadChart } from './load.ts';

export const LOOKUP = /(^|[\s(|{-])lookup\s/;
export const UPGRADE = /\.Is(Upgrade|Install)\b/;
const APIS = /\.APIVersions\b/;

const POD = /\b(containers|image)"?:|^kind: *"?(HelmRelease|Kustomization|Application)/m;
const ACTION = /\{\{(?!-?\s*\/\*)[^]*?\}\}|\{\{-?\s*\/\*[^]*?\*\/\s*-?\}\}/g;

/** Values count too, since `tpl` runs them. */
export const asksForApis = async (chart: string, values: string | undefined, context: Context): Promise<boolean> =>
  APIS.test(values ?? '') ||
  oncePerRun(context, ['asks for APIs', chart], async () =>
    (await loadChart(chart)).some(({ content }) => APIS.test(content.toString())),
  );

/** Without the comments, and without what only goes into a checksum. */
const actionsIn = (text: string): string[] =>
  (text.match(ACTION) ?? []).filter((action) => !/^\{\{-?\s*\/\*|\|\s*sha\d+sum\b/.test(action));

interface TemplatePiece {
  asks: boolean;
  hasPod: boolean;
  includes: string[];
}

function pieceOf(text: string, question: RegExp): TemplatePiece {
  const actions = actionsIn(text).join('\n');
  return {
    asks: question.test(actions.replace(/"(\\.|[^"\\])*"/g, '""')),
    hasPod: POD.test(text),
    includes: [...actions.matchAll(/\b(?:include|template)\s+"([^"]+)"/g)].map(([, name = '']) => name),
  };
}

/** The templates that may hold a pod and that ask the question, themselves or through what they include. */
export function podTemplatesWith(question: RegExp, chart: string, context: Context): Promise<string[]> {
  return oncePerRun(context, ['asks', question.source, chart], async () => {
    const templates = (await loadChart(chart)).flatMap(({ path, content }) =>
      /^(charts\/[^/]+\/)*templates\//.test(path) ? [[path, content.toString()] as const] : [],
    );
    if (!templates.some(([, text]) => question.test(text))) return [];
    const defined = new Map<string, TemplatePiece[]>();
    for (const part of templates.flatMap(([, text]) => text.split(/(?=\{\{-?\s*define\s)/))) {
      const name = /^\{\{-?\s*define\s+"([^"]+)"/.exec(part)?.[1];
      if (name) getOrCreate(defined, name, () => []).push(pieceOf(part, question));
    }
    return templates.flatMap(([path, text]) => {
      if (/\/(_[^/]*|NOTES\.txt)$/.test(path)) return [];
      const pieces = new Set([pieceOf(text, question)]);
      for (const { includes } of pieces)
        for (const piece of includes.flatMap((name) => defined.get(name) ?? [])) pieces.add(piece);
      return [...pieces].some(({ asks }) => asks) && [...pieces].some(({ hasPod }) => hasPod) ? path : [];
    });
  });
}
