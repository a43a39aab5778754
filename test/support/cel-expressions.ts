// Generated CEL expressions, most of which fit their types.
import fc from 'fast-check';

/** By result type. <type> stands for an expression of that type. */
const FORMS = {
  bool: `<bool> && <bool>; <bool> || <bool>; !<bool>; <int> < <int>; <int> >= 1.5; <int> == <int>; <string> == <string>;
    <string> != <string>; <string> < <string>; <strings> == <strings>; <string> in <strings>; <string> in <map>;
    <string>.contains(<string>); <string>.startsWith(<string>); <string>.matches('^[a-z]+(-x)?$'); <string>.matches('(');
    matches(<string>, 'a'); <strings>.all(s, <bool> || s == <string>); <strings>.exists(s, s.endsWith(<string>));
    <strings>.exists_one(s, s.contains('a')); <map>.all(k, k.matches('a') && <map>[k] != <string>);
    <map>.all(k, v, v.contains(k)); <strings>.exists(i, s, i > 0 && s.contains('ab')); <strings>.isSorted();
    sets.contains(<strings>, <strings>); sets.equivalent(<strings>, <strings>); isURL(<string>); isIP(<string>);
    isQuantity(<string>); isSemver(<string>); ip(<string>).isLoopback(); cidr(<string>).containsIP(<string>);
    cidr('10.0.0.0/8').containsCIDR(<string>); ip(<string>) == ip('::1'); url(<string>) == url(<string>);
    quantity(<string>) == quantity('1'); quantity(<string>) != quantity('1'); <optional>.hasValue(); <optional> == null;
    <optional> == optional.none(); <string> == null; format.dns1123Label().validate(<string>).hasValue();
    duration(<string>) < duration('1h30m'); duration('1d') > duration('0'); timestamp('2026-01-01') > timestamp(0);
    type(<string>) == string; <strings>.sort() == []; <bool> ? <bool> : <bool>; all(<strings>, s, true); <bool> &&`,
  int: `1; -2; <int> + <int>; <int> * 2u; size(<strings>); <string>.size(); <string>.indexOf(<string>); int(<string>);
    <strings>.indexOf(<string>); <strings>.map(s, s.size()).sum(); quantity(<string>).sign(); sign(quantity('1'))`,
  string: `'abc'; ''; <string> + <string>; <string>.lowerAscii(); <string>.replace('ab', <string>); <string>.substring(1);
    <string>.replace(<string>, 'x'); <strings>[0]; <map>['a']; <map>.a; <strings>.join(', '); <strings>.join();
    string(<int>); <optional>.orValue(<string>); <optional>.value(); <string>.find('[0-9]+'); url(<string>).getHost();
    '%s of %d'.format([<string>, <int>]); '%s'.format([]); strings.quote(<string>); dyn(<string>); <string>.charAt(0);
    <bool> ? <string> : <string>; string(bytes(<string>)); <strings>.max(); <string>.shout()`,
  strings: `[]; ['a', 'bc']; [<string>, <string>]; <strings> + <strings>; <string>.split('/'); <string>.split('/', 3);
    <string>.findAll('a'); <strings>.filter(s, s != <string>); <strings>.map(s, s + <string>); <map>.map(k, <bool>, k);
    <map>.transformList(k, v, v); [?<optional>]; <bool> ? <strings> : <strings>`,
  map: `{'a': <string>}; {'a': 'b', 'cd': <string>}; <map>.transformMap(k, v, v + 'x'); {?'a': <optional>}`,
  optional: `optional.of(<string>); <map>[?'a']; <strings>[?0]; <optional>.or(<optional>); <optional>.optMap(s, s + 'x');
    <strings>.first()`,
};

const formsIn = (text = '') => text.split(/;\s+/).filter(Boolean);

/** `own` has more forms by type, which read the variables. Each type needs one without a <type> in it. */
export function expressionsOf(type, own, count, seed) {
  const draws = fc.sample(fc.nat(), { seed, numRuns: count * 100, unbiased: true });
  const pick = (items) => items[draws.pop() % items.length];
  function write(wanted, depth) {
    const kind = draws.pop() % 40 === 0 ? pick(Object.keys(FORMS)) : wanted;
    const forms = formsIn(depth > 0 && draws.pop() % 3 > 0 ? FORMS[kind] : own[kind]);
    const form = pick(forms.filter((each) => depth > 0 || !/<\w+>/.test(each)));
    return form.replace(/<(\w+)>/g, (_, inner) => `(${write(inner, depth - 1)})`);
  }
  return Array.from({ length: count }, (_, index) => write(type, 1 + (index % 3)));
}
