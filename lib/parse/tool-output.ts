// What tools print around manifests. It is blanked rather than cut out, so that every line keeps its number.
import { countLines } from './documents.ts';
import { YamlError } from './yaml-events.ts';

const blank = (text: string): string => '\n'.repeat(countLines(text));

const LEADING_NOTICES = /^(?:(?:Pulled|Digest|Warning|WARNING): .*\n){1,1000}/;
const LOGS_START = '==== START logs for ';
const LOGS_END = '==== END logs for ';

/** `kubectl cluster-info dump` puts the pods' logs between its lists. Logs without an end stay, and are a fault. */
function withoutLogs(text: string): string {
  const [before = '', ...parts] = text.split(`\n${LOGS_START}`);
  const blanked = parts.map((part) => {
    const end = part.indexOf(LOGS_END);
    return end < 0 ? LOGS_START + part : blank(part.slice(0, end)) + part.slice(end).replace(/.*/, '');
  });
  return [before, ...blanked].join('\n');
}

// What comes before Helm's first document or among its notes is prose, up to the first sign of an object. Whatever else
// stays is reported by the parser, so no object is lost here.
const KIND = String.raw`(?:^[ \t-]*|[{,] *)["']?(?:kind|apiVersion)["']? *:`;
const DOCUMENT_WITH_KIND = String.raw`^---(?!\S)(?:(?!^---)[^])*?${KIND}`;
const HELM_NOTES = new RegExp(
  String.raw`^NOTES:$[^]*?(?=${DOCUMENT_WITH_KIND}|^(?:kind|apiVersion):|^\{\s*"(?:kind|apiVersion)"|(?![^]))`,
  'gm',
);
const HELM_HEADINGS = /^(?:NAME: |Release "|[A-Z-]+ VALUES:$|HOOKS:$)[^]*/m;

function withoutHelmText(text: string): string {
  const start = text.search(/^---$/m);
  const head = text.slice(0, start).replace(HELM_HEADINGS, blank);
  const documents = text
    .slice(start)
    .replace(/^MANIFEST:$/gm, '')
    .replace(HELM_NOTES, (notes) => `---${blank(notes)}`);
  return (new RegExp(KIND, 'm').test(head) ? head : blank(head)) + documents;
}

/** The text with "\n" for line ends and without what tools print around it, and a fault if the tool that wrote it said that it failed. */
export function withoutToolOutput(raw: string): { text: string; failure?: YamlError } {
  // Files that were joined keep their byte-order marks and directives in the middle.
  let text = raw.replace(/\r\n?/g, '\n').replaceAll('\uFEFF', '');
  if (/(^|\n)%YAML /.test(text)) text = text.replace(/^%YAML .*/gm, '');
  if (text.includes(LOGS_START)) text = withoutLogs(text);

  const isFromHelm = text.includes('\n# Source: ') && /^---\n# Source: /m.test(text);
  const error = (isFromHelm ? /(?:^|\n)Error(?::| from server)/ : /(?:^|\n)Error from server/).exec(text);
  const line = error && countLines(text.slice(0, error.index + 1)) + 1;
  return {
    text: isFromHelm ? withoutHelmText(text) : text.replace(LEADING_NOTICES, blank),
    failure: line
      ? new YamlError('the program that wrote it reported an error, so objects may be missing', line)
      : undefined,
  };
}
