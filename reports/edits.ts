// Findings that one edit repairs: those on one field, and those on one image wherever it is written.
import type { CheckReport, ReportObject } from '../lib/report/report.ts';
import { groupBy, oncePer, unique } from '../lib/support/collections.ts';
import { counted, locationOf, subjectOf, withSeparators } from './wording.ts';

export interface ShownFinding {
  check: Omit<CheckReport, 'objects'>;
  object: Omit<ReportObject, 'fingerprint'>;
}

export interface SharedEdit<Item extends ShownFinding = ShownFinding> {
  /** Mandatory ones come first. */
  findings: [Item, ...Item[]];
  mandatory: number;
  /** The reference to replace, if the edit is to an image. */
  image?: string;
  /** One finding for each field to change. */
  places: Item[];
}

const IMAGE_SUITES = ['images', 'registry'];
const LEADING_EDITS = 5;

const objectKey = ({ object }: ShownFinding): string => `${object.namespace}/${object.name}`;

/** Overlays of one base share its field, under whatever name. But one line can also hold several objects. */
function byField<Item extends ShownFinding>(findings: Item[]): Item[][] {
  const atOnePlace = groupBy(findings, (finding) => {
    const { kind, container, path, unit, location } = finding.object;
    // A finding without a field shares it with no other.
    return path ? [locationOf({ location }) ?? unit, kind, container, path].join('\0') : finding;
  });
  return [...atOnePlace.values()].flatMap((together) => {
    if (together.length === 1) return [together];
    const units = [...groupBy(together, ({ object }) => object.unit).values()];
    const isOneField = units.every((own) => unique(own.map(objectKey)).length === 1);
    return isOneField ? [together] : [...groupBy(together, objectKey).values()];
  });
}

/** A field such as a list of arguments can hold several images, and is then an edit of its own. */
function imageOf(findings: ShownFinding[]): string | undefined {
  const images = unique(
    findings.flatMap(({ check, object }) => (IMAGE_SUITES.includes(check.suite) && object.fields.image) || []),
  );
  return images.length === 1 ? images[0] : undefined;
}

/** Each finding is in one edit. Those that repair the most mandatory findings come first. */
export function editsOf<Item extends ShownFinding>(findings: Item[]): SharedEdit<Item>[] {
  const fields = byField(findings.toSorted((a, b) => Number(b.check.mandatory) - Number(a.check.mandatory)));
  return [...groupBy(fields, (field) => imageOf(field) ?? field)]
    .map(([key, together]) => {
      const all = together.flat();
      const mandatory = all.filter(({ check }) => check.mandatory);
      return {
        findings: [...mandatory, ...all.filter(({ check }) => !check.mandatory)] as SharedEdit<Item>['findings'],
        mandatory: mandatory.length,
        image: typeof key === 'string' ? key : undefined,
        places: together.map(([first]) => first as Item),
      };
    })
    .sort((a, b) => b.mandatory - a.mandatory || b.findings.length - a.findings.length);
}

/** The first few edits that repair several findings. Advisory ones never stand before a mandatory finding. */
export const leadingEdits: (checks: CheckReport[]) => SharedEdit[] = oncePer((checks) => {
  const edits = editsOf(
    checks.flatMap((check) =>
      check.objects.filter(({ status }) => status === 'non-compliant').map((object) => ({ check, object })),
    ),
  );
  const anyMandatory = Boolean(edits[0]?.mandatory);
  return edits
    .slice(0, LEADING_EDITS)
    .filter(({ findings, mandatory }) => findings.length > 1 && (mandatory > 0 || !anyMandatory));
});

/** "Image nginx:latest, in 3 places" or "securityContext.privileged of Deployment shop/web, container main" */
export function titleOf({ image, places, findings }: SharedEdit): string {
  if (image) return `Image ${image}${places.length > 1 ? `, in ${counted(places.length, 'place')}` : ''}`;
  const [{ object }] = findings;
  const units = unique(findings.map((finding) => finding.object.unit)).length;
  const subject = subjectOf(units > 1 ? { ...object, unit: counted(units, 'unit') } : object);
  const field = object.path?.replace(/^.*\b(?:\w*[cC]ontainers\[\d+\]|template\.spec)\./, '');
  return field ? `${field} of ${subject}` : subject;
}

/** "12 findings, 2 of them mandatory" */
export function weightOf({ findings: { length }, mandatory }: SharedEdit): string {
  if (mandatory === 0) return counted(length, 'advisory finding');
  if (mandatory === length) return counted(length, 'mandatory finding');
  return `${counted(length, 'finding')}, ${withSeparators(mandatory)} of them mandatory`;
}
