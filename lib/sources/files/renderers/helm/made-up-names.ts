// Some templates put a random text or the time into an object's name. Its findings must still be known the next time.
import { groupBy } from '../../../../support/collections.ts';
import { escapeRegExp } from '../../../../support/text.ts';
import type { Context } from '../../context.ts';
import { oncePerRun } from '../../once-per-run.ts';
import { loadChart } from './load.ts';

const MADE_UP = /(?<![.$\w"])(rand[A-Z]\w*|uuidv4|now)\b/;
const NAME_LINE = /^ {1,4}name: *["']?(.*?)["']?\s*$/gm;

const withinChart = (path: string): string => path.replace(/^(.*\/)?templates\//, '');

/** Captures the parts of a name that stay the same. */
function patternOf(name: string): RegExp {
  const parts = name.split(/(\{\{.*?\}\})/).map((part) => {
    if (!part.startsWith('{{')) return `(${escapeRegExp(part)})`;
    return MADE_UP.test(part) ? '.+' : '(.*)';
  });
  return new RegExp(`^${parts.join('')}$`);
}

/** By the names in Helm's `output` that are partly made up, what stays the same of each. */
export async function steadyNamesIn(output: string, chart: string, context: Context): Promise<Map<string, string>> {
  const byTemplate = await oncePerRun(context, ['made-up names', chart], async () => {
    const names = (await loadChart(chart)).flatMap(({ path, content }) =>
      [...(path.includes('templates/') ? content.toString() : '').matchAll(NAME_LINE)]
        .filter(([, name = '']) => name.match(/\{\{.*?\}\}/g)?.some((action) => MADE_UP.test(action)))
        .map(([, name = '']) => ({ path, pattern: patternOf(name) })),
    );
    return groupBy(names, ({ path }) => withinChart(path));
  });
  const steady = new Map<string, string>();
  for (const part of byTemplate.size > 0 ? output.split(/^# Source: /m) : []) {
    const [[, name = ''] = []] = part.matchAll(NAME_LINE);
    for (const { pattern } of byTemplate.get(withinChart(/.*/.exec(part)?.[0] ?? '')) ?? []) {
      const match = pattern.exec(name);
      if (match) steady.set(name, match.slice(1).join(''));
    }
  }
  return steady;
}
