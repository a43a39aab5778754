// Kubernetes' format library.
import { Optional } from '@marcbachmann/cel-js';
import { dnsLabelFault, dnsSubdomainFault, labelKeyFault, labelValueFault } from '../../labels/label-syntax.ts';
import { isBase64 } from '../../validation/faults.ts';
import { type Library, Opaque } from './library.ts';
import { parseUrl } from './urls.ts';

type FaultOf = (text: string) => string | undefined;

const dns1035LabelFault: FaultOf = (text) =>
  dnsLabelFault(text) ?? (/^\d/.test(text) ? 'must start with a letter' : undefined);

/** A prefix may end in a dash. */
const asPrefix =
  (faultOf: FaultOf): FaultOf =>
  (text) =>
    faultOf(text.replace(/.-$/, 'a'));

const requiring =
  (what: string, isValid: (text: string) => unknown): FaultOf =>
  (text) =>
    isValid(text) ? undefined : `must be ${what}`;

const isDate = (text: string): boolean => /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);
const TIME = /^T([01]\d|2[0-3])(:[0-5]\d){2}(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;

const FAULTS = new Map<string, FaultOf>(
  Object.entries({
    dns1123Label: dnsLabelFault,
    dns1123Subdomain: dnsSubdomainFault,
    dns1035Label: dns1035LabelFault,
    dns1123LabelPrefix: asPrefix(dnsLabelFault),
    dns1123SubdomainPrefix: asPrefix(dnsSubdomainFault),
    dns1035LabelPrefix: asPrefix(dns1035LabelFault),
    qualifiedName: labelKeyFault,
    labelValue: labelValueFault,
    uri: requiring('an absolute URL or path', parseUrl),
    uuid: requiring('a UUID', (text) => /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(text)),
    byte: requiring('base64', (text) => text !== '' && isBase64(text)),
    date: requiring('a date', isDate),
    datetime: requiring('a date and time', (text) => isDate(text.slice(0, 10)) && TIME.test(text.slice(10))),
  }),
);

class NamedFormat extends Opaque {
  constructor(readonly identity: string) {
    super();
  }
}

function validate({ identity }: NamedFormat, text: string): Optional {
  const fault = FAULTS.get(identity)?.(text);
  return Optional.of(fault && [fault]);
}

export const formats: Library = {
  types: { Format: NamedFormat },
  functions: {
    ...Object.fromEntries([...FAULTS.keys()].map((name) => [`format_${name}(): Format`, () => new NamedFormat(name)])),
    'format_named(string): optional<dyn>': (name: string) =>
      Optional.of(FAULTS.has(name) ? new NamedFormat(name) : undefined),
    'Format.validate(string): optional<dyn>': validate,
  },
};
