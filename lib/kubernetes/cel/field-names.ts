const KEYWORDS = new Set(
  'true false null in as break const continue else for function if import let loop package namespace return var void while'.split(
    ' ',
  ),
);
const ESCAPES: Record<string, string> = { __: 'underscores', '.': 'dot', '-': 'dash', '/': 'slash' };

/** How a CRD's rule may spell a property. Every release knows the first way. */
export const spellingsOf = (name: string): string[] =>
  KEYWORDS.has(name) ? [`__${name}__`, name] : [name.replace(/__|[./-]/g, (sign) => `__${ESCAPES[sign]}__`)];

/** From a rule's fieldPath, such as .limits['example.com/gpu']. */
export const namesIn = (fieldPath = ''): string[] =>
  [...fieldPath.matchAll(/\.([^.[]+)|\['([^']*)'\]/g)].map(([, plain, quoted]) => plain ?? quoted ?? '');
