// Cuts a file into documents, and a long List into items. Each is parsed alone, which bounds the memory that parsing
// takes and keeps a broken one from hiding the rest.
import { LIMITS } from '../support/limits.ts';
import { extentOf, parseJson } from './json.ts';
import { parseSimpleYaml } from './simple-yaml.ts';
import { Aliases, type ParsedYaml, parseYaml } from './yaml.ts';
import { sizeFault, TOO_LARGE, YamlError } from './yaml-events.ts';

const LONG_LIST = 2 ** 20;

export interface Parsed extends ParsedYaml {
  /** The items of a long list, which its one document then lacks. */
  items?: Iterable<Parsed | YamlError>;
}

interface TextPiece {
  text: string;
  line: number;
}

export function countLines(text: string): number {
  let count = 0;
  for (let at = -1; (at = text.indexOf('\n', at + 1)) >= 0;) count++;
  return count;
}

/** The parts between neighbouring offsets. */
function* between({ text, line }: TextPiece, cuts: number[]): Generator<TextPiece> {
  line += countLines(text.slice(0, cuts[0]));
  for (let index = 1; index < cuts.length; index++) {
    const part = text.slice(cuts[index - 1], cuts[index]);
    yield { text: part, line };
    line += countLines(part);
  }
}

function limited(cuts: number[], line: number): number[] {
  if (cuts.length > LIMITS.objects + 1)
    throw new YamlError(`it holds more than the limit of ${LIMITS.objects.toLocaleString('en')} objects`, line);
  return cuts;
}

/** Cuts before each line that starts as `marker` says. */
function cutAtLines(piece: TextPiece, marker: string): Iterable<TextPiece> {
  const cuts = [0];
  for (const { index } of piece.text.matchAll(new RegExp(`\n${marker}(?!\\S)`, 'g'))) {
    if (cuts.push(index + 1) > LIMITS.objects + 1) break;
  }
  return between(piece, limited([...cuts, piece.text.length], piece.line));
}

/** A parser's view of a template is of no use to its author. */
function explained(error: unknown, { text }: TextPiece): YamlError {
  if (!(error instanceof YamlError)) throw error;
  const isTemplate = /(^|: |- )[ \t]{0,80}\{[{%]/m.test(text) && !error.message.includes('limit');
  if (!isTemplate) return error;
  const advice = 'If this is a template with {{ … }}, render it first, or give --from the folder of its Helm chart';
  return new YamlError(`${error.message}. ${advice}`, error.line);
}

function* parseEach(
  pieces: Iterable<TextPiece>,
  parse: (piece: TextPiece) => Iterable<Parsed | YamlError>,
): Generator<Parsed | YamlError> {
  for (const piece of pieces) {
    try {
      yield* parse(piece);
    } catch (error) {
      yield explained(error, piece);
    }
  }
}

function yaml({ text, line }: TextPiece, aliases: Aliases): ParsedYaml {
  const simple = !sizeFault(text) && parseSimpleYaml(text, line);
  return simple ? { documents: [simple], duplicates: [] } : parseYaml(text, line, aliases);
}

function yamlDocument(piece: TextPiece, aliases: Aliases): Parsed {
  const { text, line } = piece;
  const opening = text.length > LONG_LIST ? /^items: *\n(?=( *)- )/m.exec(text) : null;
  if (!opening) return yaml(piece, aliases);

  const start = opening.index + opening[0].length;
  const length = text.slice(start).search(/\n[^\s#-]/) + 1 || text.length;
  const head = text.slice(0, start);
  const items = cutAtLines(
    { text: text.slice(start, start + length), line: line + countLines(head) },
    `${opening[1]}-`,
  );
  return {
    ...parseYaml(head + text.slice(start + length), line, aliases),
    items: parseEach(items, (item) => [yaml(item, aliases)]),
  };
}

const jsonOrYaml = ({ text, line }: TextPiece, aliases: Aliases): Parsed =>
  (!sizeFault(text) && parseJson(text, line)) || parseYaml(text, line, aliases);

function jsonDocument(piece: TextPiece, cuts: number[], aliases: Aliases): Parsed {
  const { text, line } = piece;
  if (text.length <= LONG_LIST || cuts.length === 0) return jsonOrYaml(piece, aliases);
  return {
    ...jsonOrYaml({ text: text.slice(0, cuts[0]) + text.slice((cuts.at(-1) ?? 0) - 1), line }, aliases),
    items: parseEach(between(piece, limited(cuts, line)), (item) => [
      jsonOrYaml({ text: item.text.slice(0, -1), line: item.line }, aliases),
    ]),
  };
}

/** What stands between two "---": any number of JSON values, as jq and kubectl write them, or else YAML. */
function* section({ text, line }: TextPiece, aliases: Aliases): Generator<Parsed | YamlError> {
  aliases.anchors.clear();
  for (;;) {
    const start = /^(---\s)?\s*(?=[{[])/.exec(text)?.[0].length;
    const extent = start === undefined ? undefined : extentOf(text, start);
    const rest = text.slice(extent?.end);
    if (!extent || !/^\s*([{[]|$)/.test(rest)) {
      if (start !== undefined && text.length > LIMITS.objectBytes)
        throw new YamlError(`it is cut short or is not JSON, or ${TOO_LARGE}`, line);
      return yield yamlDocument({ text, line }, aliases);
    }
    const value = { text: text.slice(start, extent.end), line: line + countLines(text.slice(0, start)) };
    const cuts = extent.cuts.map((cut) => cut - (start ?? 0));
    yield jsonDocument(value, cuts, aliases);
    if (!/\S/.test(rest)) return;
    [text, line] = [rest, value.line + countLines(value.text)];
  }
}

/** `text` has "\n" for line ends. */
export function parseDocuments(text: string): Iterable<Parsed | YamlError> {
  const aliases = new Aliases();
  // YAML allows "---" at the start of a line nowhere but between documents, and kubectl cuts there too.
  return parseEach([{ text, line: 1 }], (file) =>
    parseEach(cutAtLines(file, '---'), (piece) => section(piece, aliases)),
  );
}
