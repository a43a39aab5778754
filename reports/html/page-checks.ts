// The checks as the page carries them: each with its controls, and with the command that repairs its findings.
import type { CheckReport, Report } from '../../lib/report/report.ts';
import type { PageCheck } from './results.ts';

const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** Nothing where there is no file to name. A finding adds the flags that its own edit needs. */
function fixCommandOf({ id }: CheckReport, { snapshot: { source }, selection, config }: Report): string | undefined {
  const inputs = source.type === 'files' ? (source.inputs ?? source.files) : [];
  if (inputs.length === 0) return undefined;
  const flags = [
    ...inputs.map((input) => ['--from', input === 'stdin' ? '-' : input.replace(/^-/, './-')]),
    ...config.targets.namespaces.map((namespace) => ['-n', namespace]),
    ...(selection.profile && selection.profile !== 'default' ? [['--profile', selection.profile]] : []),
    ['--checks', id],
  ];
  return ['kube-certify', 'fix', ...flags.flat()].map(shellWord).join(' ');
}

export const controlKey = (framework: string, control: string): string => `${framework} ${control}`;

export const pageChecksOf = (report: Report): (PageCheck & CheckReport)[] =>
  report.checks.map((check) => ({
    ...check,
    controls: (report.frameworks ?? []).flatMap((framework) =>
      framework.controls
        .filter(({ checks }) => checks.includes(check.id))
        .map(({ id }) => controlKey(framework.id, id)),
    ),
    fixCommand: check.objects.some(({ fix }) => fix) ? fixCommandOf(check, report) : undefined,
  }));
