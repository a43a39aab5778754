// Recognises credentials: by the name that they stand under, or by a form that nothing else has.
import leven from 'leven';
import { endsInImage, imagesInSetting, promisesImage } from '../kubernetes/images/image-settings.ts';
import { holdsOnlyKeys } from '../kubernetes/labels/keys-in-text.ts';
import { remembered } from '../support/collections.ts';
import { wordsOf } from '../support/text.ts';

export const REDACTED = '[redacted]';

/** Whether a word is the other one, but for its case, one wrong letter or two that were swapped. */
export function isSlipOf(given: string, meant: string): boolean {
  const word = given.toLowerCase();
  if (Math.abs(word.length - meant.length) > 1) return false;
  const distance = leven(word, meant);
  return distance < 2 || (distance === 2 && [...word].sort().join() === [...meant].sort().join());
}

const spelt = (word: string): string => ['password', 'secret'].find((meant) => isSlipOf(word, meant)) ?? word;

const letterWordsOf = (name: string): string => wordsOf(name.replace(/\d+/g, ' ')).replace(/\b\w{5,9}\b/g, spelt);

const STEMS =
  'passw(?:or)?d|passphrase|passcode|secret|token|credential|(?:api|access|private|licen[sc]e|account)key|requirepass|masterauth';
const WORDS = 'pass|pwd|pw|creds|auth|authorization|bearer|cookie|dsn|salt|pat|connection ?string|webhook url';
const PASS = '(?<!by|com|sur|over)pass';
// DBPASS and ENCRYPTIONKEY, but not the words that only end alike.
const JOINED = `\\B(?:${PASS}|pwd?|creds|dsn|salt|(?<!o|no)auth|(?<!mon|tur|don|hoc|hot|val|topology|label|annotation|taint)keys?)`;
// DBPASSPROD has no word's end after its "pass".
const PASS_INSIDE = `${PASS}(?!ive|thr|enger|port|age|bolt|e[ds]|ing)`;
const IN_SETTING = new RegExp(`${STEMS}|${PASS_INSIDE}|(?:\\b(?:${WORDS}|keys?)|${JOINED})\\b`);
const ENDS_FIELD = new RegExp(
  `(?:${STEMS}|\\b(?:${WORDS})|${JOINED}|(?<!\\b(?:topology|label|annotation|taint)) key)s?(?: (?:values?|env|vars|data|base|b|hash))?$`,
);
const POINTS_ELSEWHERE = /\b(?:file|path|dir|name|namespace|ref|mode|type|method|ttl|timeout)$/;
const ABOUT_A_CREDENTIAL =
  /\b(?:url|uri|host|server|endpoint|address|provider|audience|issuer|role|region|scheme|policy|strategy|source|version|interval|format|algorithm|group|account|class|size|selector)s?$/;

/** Env variables and flags are named freely, so the word may stand anywhere in the name. */
export const isSecretSetting = remembered((name) => {
  const words = letterWordsOf(name);
  return IN_SETTING.test(words) && !POINTS_ELSEWHERE.test(words);
});

/** A field's last word says what it holds: clientSecret, but not secretName. A bare `key` is a label's or a map's. */
export const isSecretField = remembered((name) => ENDS_FIELD.test(letterWordsOf(name)));

/** In a map of credentials, these say where one is or how it is used. */
export const describesCredential = remembered((name) => {
  const words = letterWordsOf(name);
  return POINTS_ELSEWHERE.test(words) || ABOUT_A_CREDENTIAL.test(words);
});

/** RELATED_IMAGE_AUTH may be an image called "auth" or the login for one, and user:password reads as image:tag. */
const isImage = (name: string, value: string): boolean =>
  endsInImage(name) ||
  ((!promisesImage(name) || !/^[^/@]*:[^/@]*$/.test(value)) && imagesInSetting(name, value, value).length > 0);

// A variable of Kubernetes, a shell, Grafana or a template. One with a default of its own holds that default.
const VARIABLE = [
  String.raw`\$\([\w.-]+\)`,
  String.raw`\$\$?\{!?(?:env:|file:)?[\w./-]+(?::?[-=+]?(?:""|''|\$\{?\w+(?::-)?\}?)?|:?\?[^}]{0,200}|[%#][^}]{0,20})\}`,
  String.raw`\$(?:[A-Z_][A-Z\d_]*|[\d@*]|(?:[a-z]+_)*(?:pass(?:word)?|pwd?|token|secret|key))`,
  String.raw`\$__(?:env|file)\{[^}]{1,200}\}`,
  String.raw`\{\{[^}"']{1,200}\}\}`,
].join('|');
// How code starts that fetches a value. `echo` and `printf` may be given the value itself.
const READER = [
  String.raw`(?:\$\(|${'`'}) ?(?:<|(?:echo|printf)(?: -\w+| '?%s'?)? (?:"?\$|$)|(?!echo|printf)[a-z/][a-z\d_/.-]*(?: |$))`,
  String.raw`\$\{\w+:-(?:$|\$\((?!echo|printf))`,
  String.raw`os\.(?:environ|[gG]etenv)|process\.env|System\.getenv|ENV\[|(?:getenv|open|[\w.]+\.read\w*)\(`,
].join('|');
const READS_ELSEWHERE = new RegExp(`^(?:(?:Bearer |Basic )?(?:${VARIABLE})+[;,\\\\]?$|${READER})`);

/** Switches, what reads a credential from elsewhere, and the images and label keys that checks must see. */
export const isHarmless = (name: string, value: string): boolean =>
  /^(?:|true|false)$/i.test(value) || READS_ELSEWHERE.test(value) || isImage(name, value) || holdsOnlyKeys(name, value);

/** Programs that take a password after a flag of one letter. */
const PASSWORD_FLAG =
  /\b(?:(?:redis|valkey|keydb)-cli\b[^\n;|&]{0,200}?\s-a|(?:sshpass|mongo\w*|login)\b[^\n;|&]{0,200}?\s-p) /;

/** Whether the next word of this command line is a password. */
export const awaitsPassword = (line: string): boolean => new RegExp(`${PASSWORD_FLAG.source}$`).test(`${line} `);

// What stands before the credential is the first group, and what stands after it the second.
const FORMS: RegExp[] = [
  // A password in a URL, and a token in place of its user.
  /(:\/\/)[^\s/:"']{1,256}(:(?:x-oauth-basic)?@)/g,
  /((?:^|:)\/\/[^\s/:"]{0,256}:|^:)(?!\d+\/|@)(?:[^\s"']|'(?![,;)\]}])){1,512}(@)(?=[\w[$])/g,
  /(:\/\/)[\w-]{20,512}(@)/g,
  /(?<![\w.-])([\w.-]{1,64}:)\S{1,256}(@(?:tcp|unix)\()/g,
  // The same without a scheme, and as Oracle writes it. An image's digest also follows an @.
  /(?<![\w./:@%+-])(?!mailto:|serviceAccount:|group:)([\w.@%+-]{1,128}:)(?!\/\/)(?:(?!:\/\/)[^\s"']){1,256}(@)(?!sha\d+:)(?=[\w[/])/g,
  /(?<![\w./-])(\w{1,64}\/)[^\s/@"']{1,256}(@)(?!sha\d+:)(?=\/\/|[\w.-]{1,256}:\d+\b)/g,
  // Oracle's alias in place of the host. Only capitals or the program tell it from a repository's ref, as in team/app@main.
  /(?<![\w./-])(\w{1,64}\/)[^\s/@"']{1,256}(@)(?!HEAD\b)(?=[A-Z][A-Z\d_]+\b)/g,
  /(\b(?:sqlplus|sqlldr|expdp|impdp|rman|jdbc:oracle)\b[^\n/]{0,200}\/)[^\s/@]{1,256}(@)/g,
  /(\/\/hooks\.slack\.com\/services\/)[\w/]+/g,
  /\b((?:Bearer|Basic) )(?=[\w+/.~-]{0,64}[\d=])[\w+/.~=-]{8,}/g,
  /(\s(?:-u|--user) ["']?[^\s:]{1,64}:)(?!\d+\b)[^\s"']+/g,
  /(\b(?:mysql\w*|mariadb)\b[^\n;|&]{0,200}\s-p)(?!["']?\$)[^\s$]+/g,
  new RegExp(`(${PASSWORD_FLAG.source}["']?)[^\\s"'$-][^\\s"']*`, 'g'),
  // Files that Ignition writes to nodes, pull secrets among them.
  /^(data:[^,]{0,100},)[^]+/g,
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[^]*?(?:-----END [A-Z ]{0,40}-----|$)/g,
  // The same in base64, JSON web tokens, and the tokens of GitHub, GitLab, Slack, Vault and OpenShift.
  /LS0tLS1CRUdJTi[\w+/=]+/g,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hvs\.|sha256~)[\w-]{20,}/g,
];
const ANY_FORM =
  /@(?!sha256:[\da-f]{64})|hooks\.slack|Bearer |Basic |\s--?[upa]|^data:|PRIVATE KEY|LS0tLS1CRUdJTi|eyJ|gh[pousr]_|github_pat_|glpat-|xox|hvs\.|sha256~/;

function withoutForm(found: string, ...groups: unknown[]): string {
  // After the groups comes the offset.
  const [before = '', after = ''] = groups.slice(0, groups.findIndex(Number.isInteger)) as string[];
  const credential = found.slice(before.length, found.length - after.length);
  return READS_ELSEWHERE.test(credential) ? found : before + REDACTED + after;
}

const withoutForms = (text: string): string =>
  ANY_FORM.test(text) ? FORMS.reduce((result, form) => result.replace(form, withoutForm), text) : text;

/** For messages, whose wording checks read: it takes only what cannot be anything but a credential. */
export const redactMessage = (text: string): string =>
  withoutForms(text).replace(/(passw(?:or)?d=)(?![<[]|%!)[^\s"'&;]+/gi, withoutForm);

// name=, "name":, name:, --name followed by a blank, and in YAML a name whose value stands on the next line.
const ASSIGNMENT =
  /(?<![\w./-])([\w.-]{2,100})((?<!\$\{?\w+(?=["']))["']? {0,9}=(?![=~] ) {0,9}|["'] {0,9}: {0,9}|: {1,9}|["']?\n {0,99}value: {1,9}|(?<=(?<!\S)--?[\w.-]+) {1,9}(?!-))/g;
const QUOTED_OR_WORD =
  /"(?<quoted>(?:[^"\\]|\\[^]){0,9999})"|'(?<single>[^']{0,9999})'|(?<bare>\$\((?:echo|printf) [^)\n]{0,999}|[^\s"']+)/y;
const QUOTED_OR_LINE =
  /"(?<quoted>(?:[^"\\]|\\[^]){0,9999})"|'(?<single>[^']{0,9999})'|(?<bare>[|>][+-]?\n(?<indent> +).*(?:\n\k<indent>.*){0,9999}|[^\n"']+)/y;

const MAP_OF_CREDENTIALS = /^( {0,99})[\w.-]{0,64}(?:secrets|credentials|passwords|tokens): *\n(?:\1 .*\n?){1,999}/gim;

/** In YAML that stands in a text, as a chart's values do. */
const withoutMaps = (text: string): string =>
  text.includes('s:')
    ? text.replace(MAP_OF_CREDENTIALS, (block) =>
        block.replace(/^( +([\w.-]+): +)([^\s|>].*)/gm, (line, start: string, name: string, value: string) =>
          describesCredential(name) || name === 'key' || isHarmless(name, value) ? line : start + REDACTED,
        ),
      )
    : text;

/** For commands, connection strings and embedded settings. */
export function redactText(given: string): string {
  const text = withoutMaps(withoutForms(given));
  if (!/[=: ]/.test(text)) return text;
  let result = '';
  let done = 0;
  for (const { 0: whole, 1: name = '', 2: separator = '', index } of text.matchAll(ASSIGNMENT)) {
    const isSetting = name.startsWith('-') || !/[a-z]/.test(name);
    // "sig" signs an Azure URL.
    if (index < done || !((isSetting ? isSecretSetting : isSecretField)(name) || name === 'sig')) continue;
    const pattern = separator.includes(':') ? QUOTED_OR_LINE : QUOTED_OR_WORD;
    pattern.lastIndex = index + whole.length;
    const { quoted, single, bare } = pattern.exec(text)?.groups ?? {};
    const value = quoted ?? single ?? bare ?? '';
    if (isHarmless(name, value)) continue;
    const start = index + whole.length + (bare === undefined ? 1 : 0);
    result += text.slice(done, start) + REDACTED;
    done = start + value.length;
  }
  return result + text.slice(done);
}

// An @ before a digest or a revision follows a path, and one before a host follows a login.
const URL_WITH_LOGIN =
  /^((?:\w+::)?[a-z][\w+.-]*:\/\/)((?:[^/]*|(?![^/:]*\/|[^/@]*:\d+\/[^@]*@(?![\w-]+[.:/])).*))@(?!sha\d+:)(?=[\w[$])/is;

/** For text that is one address. Its login may have any characters, and may be a token of any length. */
export function redactUrl(url: string): string {
  const [whole, scheme = '', login = ''] = URL_WITH_LOGIN.exec(url) ?? [];
  if (whole === undefined) return redactText(url);
  const [, user, password = login] = /^([^:]*):(?!(?:x-oauth-basic)?$)(.*)$/s.exec(login) ?? [];
  const isOpen = READS_ELSEWHERE.test(password) || (user === undefined && (login === 'git' || /ssh:/i.test(scheme)));
  const shown = isOpen ? login : user === undefined ? REDACTED : `${user}:${REDACTED}`;
  return redactText(`${scheme}${shown}@${url.slice(whole.length)}`);
}

/** For the argument of Helm's --set: KEY=VALUE, or several of them with commas. */
export const redactSetting = (pairs: string): string =>
  pairs.replace(/([^,=]+)=((?:\\.|\{[^}]*\}|[^,])*)/gs, (whole, key: string, value: string) =>
    // The name of env[0].value stands in another pair.
    (isSecretSetting(key) || key.endsWith('].value')) && !isHarmless(key, value)
      ? `${key}=${REDACTED}`
      : URL_WITH_LOGIN.test(value)
        ? `${key}=${redactUrl(value)}`
        : redactText(whole),
  );
