// A program's error quotes its input in forms that no pattern foresees. So the credentials are looked up in that input.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { REDACTED, redactSetting, redactText, redactUrl } from '../../snapshot/credentials.ts';
import { credentialsIn, redactedParts } from '../../snapshot/redacted-texts.ts';
import { unique } from '../../support/collections.ts';
import { listed } from '../../support/text.ts';
import { isFolder, statsOf } from './paths.ts';
import { Layers } from './renderers/kustomize/layers.ts';
import { listAt, nodesIn, SourceFiles } from './source-files.ts';

// Shorter ones would take the numbers of lines and the small words out of the message.
const SHORTEST_CREDENTIAL = 3;
// A longer text is still found line by line.
const MOST_WORDS = 200;
const BETWEEN_WORDS = String.raw`(?:\\[nrt]|\\u[\da-f]{4}|[^a-z\d]){1,40}`;
const PLACE_IN_TEMPLATE = /[\w./-]+\/templates\/[\w./-]+(?::\d+){0,2}/g;

/** Also from the part of it that does not parse. */
const credentialsInText = (text: string): string[] => [
  ...nodesIn(text).flatMap(({ value }) => credentialsIn(value)),
  ...redactedParts(text, redactText(text)),
];

/** A chart's values, and those of its unpacked dependencies. */
function defaultValuesOf(chart: string): string[] {
  const inner = join(chart, 'charts');
  const dependencies = isFolder(inner) ? readdirSync(inner).map((name) => join(inner, name)) : [];
  return [join(chart, 'values.yaml'), ...dependencies.filter(isFolder).flatMap(defaultValuesOf)];
}

/** Of a chart or a kustomization. */
function credentialsInFolder(folder: string, files: SourceFiles): string[] {
  const layers = new Layers(files);
  const top = layers.at(folder);
  const used = [folder, ...(top ? layers.usedBy(top) : [])];
  const secretFiles = (top ? layers.treeOf(top) : []).flatMap(({ folder, settings }) =>
    listAt(settings, 'secretGenerator')
      .flatMap((generator) => [...listAt(generator, 'envs'), ...listAt(generator, 'files')])
      .map((path) => resolve(folder, String(path).replace(/^[^=]*=/, ''))),
  );
  return [
    ...used
      .flatMap((path) => (isFolder(path) ? defaultValuesOf(path) : path))
      .flatMap((file) => credentialsInText(files.text(file))),
    ...secretFiles.map((file) => files.text(file).replace(/^\w+=/gm, '')),
  ];
}

/** Helm reads the flag as a line of CSV. */
const valuesFileIn = (argument: string): string | undefined =>
  /^--values="(.*)"$/s.exec(argument)?.[1]?.replaceAll('""', '"');

function credentialsInArgument(argument: string, files: SourceFiles): string[] {
  const valuesFile = valuesFileIn(argument);
  if (valuesFile) return credentialsInText(files.text(valuesFile));
  const [, flag = '', value = argument] = /^--([\w-]+)=(.*)$/s.exec(argument) ?? [];
  if (flag === 'set-file') return [files.text(value.replace(/^[^=]*=/, ''))];
  if (flag.startsWith('set'))
    return redactedParts(value, redactSetting(value)).flatMap((part) => [part, ...part.split(/[{},\\]/)]);
  return isFolder(value) ? credentialsInFolder(resolve(value), files) : redactedParts(value, redactUrl(value));
}

/** As it is, line by line, and as a template or a parser may have encoded it. */
const spellingsOf = (credential: string): string[] =>
  [credential, ...credential.split('\n'), credential.replace(/^[\w.-]+=/, '')]
    .flatMap((part) => [part, part.trim()])
    .filter(({ length }) => length >= SHORTEST_CREDENTIAL)
    .flatMap((part) => [
      part,
      Buffer.from(part).toString('base64'),
      new URLSearchParams({ '': part }).toString().slice(1),
    ]);

/** Quoting and folding change what stands between the words of a value, so any punctuation may. */
function without(credentials: string[], message: string): string {
  const lowerCase = message.toLowerCase();
  return unique(credentials.flatMap(spellingsOf))
    .sort((a, b) => b.length - a.length)
    .reduce((rest, spelling) => {
      const words = spelling.toLowerCase().match(/[a-z\d]+/g) ?? [];
      if (!words.every((word) => lowerCase.includes(word))) return rest;
      const exact = rest.replaceAll(spelling, REDACTED);
      if (words.join('').length < SHORTEST_CREDENTIAL || words.length > MOST_WORDS) return exact;
      return exact.replace(new RegExp(words.join(BETWEEN_WORDS), 'gi'), REDACTED);
    }, message);
}

/** What a program wrote on standard error, without the credentials of its arguments, its input and the files they name. */
export function safeMessage(message: string, args: string[] = [], input = ''): string {
  const isPipe = (file?: string): boolean =>
    file !== undefined && (/^\/dev\/fd\//.test(file) || !statsOf(file)?.isFile());
  if (args.map(valuesFileIn).some(isPipe)) {
    const places = unique(message.match(PLACE_IN_TEMPLATE) ?? []);
    const where = places.length > 0 ? ` It names ${listed(places)}.` : '';
    return `Its message is not shown, because it may quote the values that came through a pipe.${where}`;
  }
  const files = new SourceFiles();
  const credentials = [...credentialsInText(input), ...args.flatMap((each) => credentialsInArgument(each, files))];
  const known = without(credentials, message);
  // A YAML parser quotes only the start of a value.
  return redactText(
    known.replace(/(!!\w+ `)[^`]*/g, `$1${REDACTED}`).replace(/\b[a-z][\w+.-]*:\/\/\S+@\S+/gi, redactUrl),
  );
}
