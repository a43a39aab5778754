// Keeps an edit only if every unit that reads its file still renders, and differs only by what its own findings ask for.
import { isDeepStrictEqual } from 'node:util';
import type { Edit } from '../check/fix.ts';
import type { Certification } from '../evaluate/certify.ts';
import { describeObject } from '../kubernetes/api/objects.ts';
import type { Location } from '../snapshot/origin.ts';
import type { Entry, Snapshot } from '../snapshot/snapshot.ts';
import { realPath } from '../sources/files/paths.ts';
import type { FileOptions } from '../sources/files/read-files.ts';
import { groupBy, lazy, unique } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';
import { type FieldChange, fieldChanges } from '../support/field-changes.ts';
import { parseFieldPath } from '../support/field-path.ts';
import { renderCheckout, type RenderedCheckout, unnarrowed } from './checkout.ts';
import { unmeantChanges } from './meant-changes.ts';
import { attemptsAmong, evaluated } from './findings.ts';
import { applied, type PlannedEdit } from './round.ts';
import type { Workspace } from './workspace.ts';

interface Harm {
  reason: string;
  /** For a change of an object: the entry before it, and the fields that nothing asked to change. */
  change?: { entry: Entry; fields: FieldChange[] };
}

export interface GuardSettings {
  certification: Certification;
  options: Omit<FileOptions, 'config'>;
  workspace: Workspace;
  unsafe: boolean;
  /** By image. */
  digests: ReadonlyMap<string, string | undefined>;
}

/** An edit adds and removes no object, and keeps their order in a file. It may change a name. */
const twinsIn = ({ entries }: Snapshot): Map<string, Entry[]> =>
  groupBy(
    entries.toSorted((a, b) => (a.origin?.line ?? 0) - (b.origin?.line ?? 0)),
    ({ unit, origin, object }) => JSON.stringify([unit, origin?.file, object.kind]),
  );

function* pairsOf(before: Snapshot, after: Snapshot): Generator<[Entry, Entry] | [Entry]> {
  const [earlier, later] = [twinsIn(before), twinsIn(after)];
  for (const key of unique([...earlier.keys(), ...later.keys()])) {
    const [some = [], others = []] = [earlier.get(key), later.get(key)];
    if (some.length !== others.length) yield [(some[0] ?? others[0]) as Entry];
    else for (const [index, entry] of some.entries()) yield [entry, others[index] as Entry];
  }
}

/** Whether an edit is to a document that wrote the changed object, and about one of the changed fields. */
function isLikelyCause(
  { edits, target: { file, node } }: PlannedEdit,
  { entry, fields }: NonNullable<Harm['change']>,
): boolean {
  const { origin } = entry;
  const isHere = (at: Location): boolean =>
    realPath(at.file) === file.real && file.editable.documentAt(at.line) === node.document;
  const concerns = (edit: Edit, { path, after }: FieldChange): boolean =>
    edit.op === 'pin'
      ? path === edit.path && String(after).includes('@')
      : path === edit.path || (edit.op === 'rename' && parseFieldPath(path).at(-1) === edit.to);
  return (
    edits.some((edit) => fields.some((field) => concerns(edit, field))) &&
    [...(origin ? [origin] : []), ...Object.values(origin?.changed ?? {})].some(isHere)
  );
}

class EditGuard {
  readonly heldBack = new Map<PlannedEdit, string>();
  private readonly files: Set<string>;
  private readonly certification: Certification;
  private readonly before = lazy(() => this.render([]));

  /** By entry, the edits that its findings ask for. */
  private readonly meant = lazy(async () => {
    const { candidates } = evaluated((await this.before()).snapshot, this.certification);
    const waived = new Set(candidates.flatMap(({ isWaived, fix, entry }) => (isWaived && fix ? entry : [])));
    const { wanted } = attemptsAmong(candidates, this.settings.unsafe);
    return { waived, attempts: groupBy(wanted, ({ candidate }) => candidate.entry) };
  });

  /** By entry, the fields that differ each time, as where a chart makes up a name. */
  private readonly random = lazy(async () => {
    const pairs = [...pairsOf((await this.before()).snapshot, (await this.render([])).snapshot)];
    return new Map(pairs.map(([one, other]) => [one, other ? [...fieldChanges(one.object, other.object)] : []]));
  });

  constructor(
    private readonly planned: PlannedEdit[],
    private readonly settings: GuardSettings,
  ) {
    this.files = new Set(planned.flatMap(({ target }) => target.file.real ?? []));
    this.certification = { ...settings.certification, config: unnarrowed(settings.certification.config) };
  }

  async run(): Promise<void> {
    if (this.files.size === 0) return;
    const before = await this.before();
    for (const [unit, reads] of before.failed) {
      this.holdBack(
        this.kept().filter(({ target }) => reads.includes(target.file.real ?? '')),
        `${unit} reads the file too and cannot be rendered, so what the edit does there is unknown`,
      );
    }
    while (before.snapshot.header.units && this.kept().length > 0) {
      const [kept, harms] = [this.kept(), await this.harmsOf(this.kept())];
      const [first] = harms;
      if (!first) return;
      for (const { reason, change } of harms)
        this.holdBack(change ? kept.filter((planned) => isLikelyCause(planned, change)) : [], reason);
      if (this.kept().length === kept.length) this.holdBack(await this.causeAmong(kept, first), first.reason);
    }
  }

  private kept(): PlannedEdit[] {
    return this.planned.filter((planned) => !this.heldBack.has(planned));
  }

  /** With them go the other findings that share their edit. */
  holdBack(some: PlannedEdit[], reason: string): void {
    const identities = new Set(some.map(({ identity }) => identity));
    if (identities.size === 0) return;
    for (const planned of this.kept())
      if (identities.has(planned.identity)) this.heldBack.set(planned, `Its edit was held back: ${reason}.`);
  }

  /** Halves the edits until it has the one with which the harm begins. */
  private async causeAmong(kept: PlannedEdit[], { reason }: Harm): Promise<PlannedEdit[]> {
    const edits = [...groupBy(kept, ({ identity }) => identity).values()];
    let [harmless, harmful] = [0, edits.length];
    while (harmful - harmless > 1) {
      const middle = Math.floor((harmless + harmful) / 2);
      const harms = await this.harmsOf(edits.slice(0, middle).flat());
      if (harms.some((harm) => harm.reason === reason)) harmful = middle;
      else harmless = middle;
    }
    return edits[harmful - 1] ?? kept;
  }

  private render(planned: PlannedEdit[]): Promise<RenderedCheckout> {
    const { options, workspace } = this.settings;
    const texts = workspace.texts(applied(planned).texts);
    return renderCheckout(this.files, { ...options, config: this.certification.config, texts });
  }

  private async harmsOf(planned: PlannedEdit[]): Promise<Harm[]> {
    let after: RenderedCheckout;
    try {
      after = await this.render(planned);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return [{ reason: 'what --from names would no longer render' }];
    }
    const rendered = new Set(after.snapshot.entries.map(({ unit }) => unit));
    const harms: Harm[] = [];
    for (const [entry, later] of pairsOf((await this.before()).snapshot, after.snapshot)) {
      const unit = entry.unit ?? entry.origin?.file ?? '';
      if (entry.unit && !rendered.has(unit)) harms.push({ reason: `${unit} would no longer render` });
      else if (!later)
        harms.push({ reason: `${unit} would deploy another number of objects of the kind ${entry.object.kind}` });
      else harms.push(...(await this.harmTo(entry, later, unit)));
    }
    return harms;
  }

  private async harmTo(entry: Entry, { object: after }: Entry, unit: string): Promise<Harm[]> {
    const { object: before, origin } = entry;
    if (isDeepStrictEqual(before, after)) return [];
    const { waived, attempts } = await this.meant();
    // The text of a plain file is its object, and the editor has verified that.
    if (!origin?.writer && !waived.has(entry)) return [];
    const edits = attempts.get(entry)?.flatMap((attempt) => attempt.edits) ?? [];
    const unmeant = unmeantChanges(edits, { before, after, digests: this.settings.digests });
    const random = unmeant.length > 0 && origin?.writer === 'template' ? (await this.random()).get(entry) : [];
    const fields = unmeant.filter(({ path }) => !random?.some((field) => field.path === path));
    if (!fields[0]) return [];
    const reason = `in ${unit} it would change ${fields[0].path} of ${describeObject(before)} in a way that no open finding there asks for`;
    return [{ reason, change: { entry, fields } }];
  }
}

async function heldBackIn(
  from: string[],
  planned: PlannedEdit[],
  settings: GuardSettings,
): Promise<Map<PlannedEdit, string>> {
  const guard = new EditGuard(planned, { ...settings, options: { ...settings.options, from } });
  try {
    await guard.run();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const cause = error.message.replace(/[.:]?(\n.*)?$/s, '');
    guard.holdBack(planned, `the checkout could not be rendered to see what else reads the file. ${cause}`);
  }
  return guard.heldBack;
}

/** The edits that do harm in one of the inputs, each with a sentence that says why. */
export async function heldBackAmong(
  planned: PlannedEdit[],
  inputs: string[][],
  settings: GuardSettings,
): Promise<Map<PlannedEdit, string>> {
  const heldBack = new Map<PlannedEdit, string>();
  // What is left may have been harmless only together with what was held back, so every input must pass it.
  for (let turn = 0, passed = 0; passed < inputs.length; turn++) {
    const kept = planned.filter((each) => !heldBack.has(each));
    const more = await heldBackIn(inputs[turn % inputs.length] ?? [], kept, settings);
    for (const [each, reason] of more) heldBack.set(each, reason);
    passed = more.size > 0 ? 1 : passed + 1;
  }
  return heldBack;
}
