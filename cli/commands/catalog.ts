import { type Catalog, catalogOf } from '../../catalog/catalog.ts';
import { renderCatalogHtml } from '../../catalog/html.ts';
import { renderCatalogMarkdown } from '../../catalog/markdown.ts';
import { renderControls, renderExplanation, renderTable } from '../../catalog/terminal.ts';
import type { Config } from '../../lib/config/config.ts';
import type { Framework } from '../../lib/config/framework-schema.ts';
import { decides, FRAMEWORKS } from '../../lib/config/frameworks.ts';
import { isRunIn } from '../../lib/config/profiles.ts';
import { NOT_COVERED } from '../../lib/evaluate/not-covered.ts';
import { matcherFor } from '../../lib/evaluate/plan.ts';
import { prepare } from '../../lib/run/prepare.ts';
import { UsageError } from '../../lib/support/errors.ts';
import { listed, quoted, suggestion } from '../../lib/support/text.ts';
import { checks } from '../../suites/index.ts';
import { defineCommand } from '../command.ts';
import { configFlag, configNamedBy, selectionFlags, single } from '../flags.ts';
import { colors, width } from '../terminal.ts';

const DOCUMENTS: Record<string, (catalog: Catalog) => string> = {
  json: ({ entries }) => `${JSON.stringify(entries, null, 2)}\n`,
  markdown: renderCatalogMarkdown,
  html: renderCatalogHtml,
};

/** The built-in ones, and the config's own. */
const knownFrameworks = ({ frameworks }: Config): Framework[] => [
  ...FRAMEWORKS.values(),
  ...frameworks.filter((framework) => typeof framework !== 'string'),
];

function frameworkNamed(name: string, known: Framework[]): Framework {
  const framework = known.find(({ id }) => id === name);
  if (framework) return framework;
  const ids = known.map(({ id }) => id);
  throw new UsageError(
    `There is no framework ${quoted(name)}.${suggestion(name, ids)} The frameworks are ${listed(ids)}.`,
  );
}

export const catalogCommand = defineCommand({
  usage: 'catalog [id]',
  describe: 'List the checks, or explain one',
  positionals: { id: { type: 'string', describe: 'A check to explain, or a suite or tag to list' } },
  flags: {
    checks: selectionFlags.checks,
    profile: { ...single, describe: 'List only the checks that this profile runs' },
    framework: { ...single, describe: 'List the controls of this framework, with the checks that decide each' },
    policy: selectionFlags.policy,
    format: {
      ...single,
      choices: ['table', ...Object.keys(DOCUMENTS)],
      default: 'table',
      describe: 'How to print it',
    },
    ...configFlag,
  },
  async handler({ id, profile, format, ...flags }) {
    const selection = { ...configNamedBy(flags), profile, policies: flags.policy };
    const { catalog: available, config } = await prepare(checks, selection);
    const uncovered = NOT_COVERED.find((check) => check.id === id);
    if (uncovered)
      throw new UsageError(`${id} is a check of certsuite's that is not covered. It needs ${uncovered.needs}.`);

    const framework =
      flags.framework === undefined ? undefined : frameworkNamed(flags.framework, knownFrameworks(config));
    const expressions = [id, flags.checks?.join(',')].filter((expression) => expression !== undefined);
    const matchers = expressions.map((expression) => matcherFor(expression, available));
    const catalog = catalogOf(available, {
      frameworks: framework ? [framework] : knownFrameworks(config),
      isChosen: (check) =>
        matchers.every((matches) => matches(check)) &&
        (!profile || isRunIn(profile, check)) &&
        (!framework || framework.controls.some((control) => decides(check, control))),
    });
    const [controls] = framework ? catalog.frameworks : [];
    if (catalog.entries.length === 0) {
      const within = [profile && ` of the profile "${profile}"`, framework && ` of the framework "${framework.id}"`];
      const wanted = expressions.length > 0 ? `matches ${expressions.map(quoted).join(' and ')}` : 'exists';
      throw new UsageError(`No check${within.filter(Boolean).join(' and')} ${wanted}.`);
    }

    const named = catalog.entries.find((entry) => entry.id === id);
    process.stdout.write(
      DOCUMENTS[format]?.(catalog) ??
        (named && renderExplanation(named, colors, width)) ??
        (controls && renderControls(controls, colors, width)) ??
        renderTable(catalog, config.profile ?? 'default', colors, width),
    );
  },
});
