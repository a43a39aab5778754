import { dirname, resolve } from 'node:path';
import { contentsOf, formatsNamed, RESULT_FILES, writeInto } from '../../reports/index.ts';
import { renderSummary } from '../../reports/terminal.ts';
import { defineCommand } from '../command.ts';
import { detailsFlag, formatFlag, reportPositional, single } from '../flags.ts';
import { loadReport } from '../paths.ts';
import { colors, width } from '../terminal.ts';

export const reportCommand = defineCommand({
  usage: 'report <report>',
  describe: 'Render a saved report again',
  positionals: { report: reportPositional },
  flags: {
    'output-dir': { ...single, alias: 'o', describe: "Folder for the reports (default: the report's own)" },
    details: detailsFlag,
    format: { ...formatFlag, default: ['html'] },
  },
  examples: [['$0 report report.json --format junit,sarif', 'Add two formats beside it']],
  async handler(flags) {
    const formats = formatsNamed(flags.format);
    const folder = flags.outputDir ?? dirname(flags.report);
    const { report, asSaved } = await loadReport(flags.report);
    // With a later version's defaults in it, the JSON would no longer verify.
    const contents = await Promise.all(
      formats.map((format) => contentsOf(format === 'json' ? asSaved : report, format)),
    );
    const replacesReport = formats.includes('json') && resolve(folder, 'report.json') !== resolve(flags.report);
    const files = await writeInto(folder, contents.flat(), replacesReport ? RESULT_FILES : []);
    process.stdout.write(renderSummary(report, files, colors, width, flags.details));
  },
});
