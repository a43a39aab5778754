// The waivers and entries of acceptUnseen that `init` drafts. They are comments, since only the user has a reason.
import type { Report } from '../lib/report/report.ts';
import { type Cause, REMEDIES } from '../lib/snapshot/unseen.ts';
import { unique } from '../lib/support/collections.ts';
import { plural } from '../lib/support/text.ts';
import { checksWith } from '../reports/wording.ts';

const DAYS_VALID = 90;
const MOST_DRAFTS = 10;

const CAN_BE_SUPPLIED: string[] = ['not-fetched', 'needs-clusters', 'outside-input'] satisfies Cause[];

type Draft = Record<string, string | undefined>;

/** JSON is YAML, and its quotes keep a namespace such as "no" or "1e3" a text. */
export const yaml = (value: string | string[]): string =>
  Array.isArray(value) ? `[${value.map(yaml).join(', ')}]` : JSON.stringify(value);

function draftLines(drafts: Draft[], { snapshot }: Report): string[] {
  const expires = new Date(Date.parse(snapshot.takenAt) + DAYS_VALID * 86_400_000).toISOString().slice(0, 10);
  const reason = 'Why this is accepted, and who will fix it';
  const blocks = unique(
    drafts.map((draft) =>
      Object.entries({ ...draft, reason, expires })
        .flatMap(([key, value]) => (value ? `${key}: ${yaml(value)}` : []))
        .map((setting, index) => `  # ${index === 0 ? '-' : ' '} ${setting}`)
        .join('\n'),
    ),
  );
  return blocks.flatMap((block) => block.split('\n'));
}

/** One waiver for each field at fault, so that none of them also covers a later fault in another field. */
export function waiverLines(report: Report): string[] {
  const failed = checksWith(report, 'failed').filter(({ mandatory }) => mandatory);
  const hasUnits = (report.units ?? []).length > 1;
  const drafts = failed.flatMap(({ id, objects }) =>
    objects
      .filter(({ status }) => status === 'non-compliant')
      .map(({ kind, namespace, name, container, path, unit, fields }) => ({
        check: id,
        kind,
        namespace,
        name,
        container,
        path: path ?? fields.podPath?.[0],
        unit: hasUnits ? unit : undefined,
      })),
  );
  const isMany = drafts.length > MOST_DRAFTS;
  const example = { check: 'images-digest-pinned', kind: 'Deployment', name: 'legacy-*' };
  return [
    ...(failed.length > 0 ? ['# These mandatory checks fail now:'] : []),
    ...failed.map(({ id, counts }) => `#   ${id} (${plural(counts.nonCompliant, 'finding')})`),
    '# A waiver accepts findings. The report still shows them, with the reason.',
    ...(isMany ? ['# With so many, start from a --baseline, which fails only on what is new.'] : []),
    'waivers:',
    ...draftLines(drafts.length > 0 && !isMany ? drafts : [example], report),
  ];
}

/** Only what no flag or other key can supply gets a draft. A file or a list that could not be read cannot be accepted. */
export function acceptanceLines(report: Report): string[] {
  const unseen = (report.coverage?.unseen ?? []).filter(
    ({ kind, name, blocking }) => blocking && kind !== 'File' && name !== '*',
  );
  if (unseen.length === 0) return [];
  const remedies = Object.entries(REMEDIES).flatMap(([cause, remedy]) => {
    const { length } = unseen.filter((entry) => entry.cause === cause);
    return length > 0 ? `#   ${length}: ${remedy}` : [];
  });
  const rest = unseen.filter(({ cause = '' }) => !CAN_BE_SUPPLIED.includes(cause));
  const drafts = rest.map(({ kind, namespace, name }) => ({ kind, namespace, name }));
  const more = drafts.length - MOST_DRAFTS;
  return [
    '# These would start pods that could not be judged, so the verdict is incomplete:',
    ...remedies,
    ...(drafts.length > 0 ? ['# Accept only what you cannot supply.', 'acceptUnseen:'] : []),
    ...draftLines(drafts.slice(0, MOST_DRAFTS), report),
    ...(more > 0
      ? [`  # There are ${more} more. A name may hold *, and "kube-certify run --details" lists them.`]
      : []),
  ];
}
