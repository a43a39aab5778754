// Finds label keys in text that a program parses. Addresses, images and API versions look alike, so this goes by context.
import { remembered, unique } from '../../support/collections.ts';
import { wordsOf } from '../../support/text.ts';

const WORD = /[\w./@*~%+-]+/g;
const PREFIXED = /^(?!www\.)[a-z\d][a-z\d-]{0,62}(?:\.[a-z\d-]{1,63}){1,20}\/([A-Za-z\d*][\w.*-]{0,62})$/;
const NO_KEY_NAME = /^v\d+(?:(?:alpha|beta)\d+)?$|\.(?:html?|git|ya?ml|json|md|php|t?gz|zip|sh)$/;
/** Made of words, which a token in a path is not. */
const PLAIN_NAME = /^[a-z]{1,20}\d{0,2}(?:[._-][a-z]{1,20}\d{0,2})*$/;

const AS_IN_A_SELECTOR = /^(?:\\?["'])?(?: ?!?=|:(?:\s|$|\\?["']|(?:Prefer)?No(?:Schedule|Execute)\b)| (?:not)?in ?\()/;
const AS_IN_AN_ADDRESS = /^(?::\w|[?#]\w)/;

/** NODE_SELECTOR, --zone-label and defaultTolerations. */
export const promisesKeys = remembered((name): boolean =>
  /(?:select(?:or)?|label|annotation|taint|toleration|finalizer|topology|affinity)/i.test(name),
);

const ADDRESS_WORDS =
  'image|img|url|uri|address|addr|endpoint|host|server|upstream|backend|webhook|proxy|registry|registries|repo|repository|mirror|issuer|audience|path|link|doc|chart|module|source';
// These are written like a key, and name a controller.
const CONTROLLER_WORDS = 'class|controller|provisioner|driver|signer|metrics domain';
const NAME_OF_NO_KEY = new RegExp(
  `\\b(?:related image|(?:${ADDRESS_WORDS}|${CONTROLLER_WORDS})(?:e?s)?(?: name| prefix)?$)`,
);

const promisesNoKey = remembered((name): boolean => NAME_OF_NO_KEY.test(wordsOf(name)));

function isKey(word: string, after: string, names: string[]): boolean {
  const name = PREFIXED.exec(word)?.[1];
  if (!name || NO_KEY_NAME.test(name)) return false;
  if (AS_IN_A_SELECTOR.test(after)) return true;
  if (promisesNoKey(names[0] ?? '')) return false;
  return names.some(promisesKeys) || (PLAIN_NAME.test(name) && !AS_IN_AN_ADDRESS.test(after));
}

/** The keys with a prefix in the value of a flag, a variable or a ConfigMap's entry of this name. */
export function keysInText(name: string, given: string): string[] {
  if (!/\.[a-z\d-]{1,63}\//.test(given)) return [];
  const text = given.replace(/^[ \t]*#.*/gm, '');
  const keys: string[] = [];
  let nearestName = name;
  for (const { 0: whole, index } of text.matchAll(WORD)) {
    const after = text.slice(index + whole.length, index + whole.length + 20);
    // A full stop ends a sentence, and `kubectl label` takes a label away with a dash.
    const word = whole.replace(/[.-]$/, '');
    if (isKey(word, after, [nearestName, name])) keys.push(word);
    else if (/^--?\w/.test(word) || (!word.includes('/') && /^\\?["']? ?(?:=|:(?!\/\/))/.test(after)))
      nearestName = word;
  }
  return unique(keys);
}

/** ZONE_KEY=example.com/zone holds no credential, though its name could stand for one. */
export const holdsOnlyKeys = (name: string, value: string): boolean =>
  (promisesKeys(name) || /keys?$/i.test(name)) &&
  value.split(',').every((part) => PLAIN_NAME.test(PREFIXED.exec(part.trim())?.[1] ?? ''));
