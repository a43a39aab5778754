// Edits the files' texts and runs the checks again, until no edit is left. Only then does it write. What it reports as
// repaired, it has seen repaired.
import { existsSync, statSync } from 'node:fs';
import { withRegistryAnswers } from '../run/ask-registries.ts';
import type { Certification } from '../evaluate/certify.ts';
import { EditableFile } from '../parse/edit/file.ts';
import type { Report } from '../report/report.ts';
import { startsLikeSnapshot } from '../snapshot/file.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { type FileOptions, readFiles } from '../sources/files/read-files.ts';
import { Registries } from '../sources/registry/registries.ts';
import { UsageError } from '../support/errors.ts';
import { inputsAround } from './checkout.ts';
import { type FixAttempt, attemptsAmong, evaluated, type EvaluatedFiles, type FixFinding } from './findings.ts';
import { heldBackAmong } from './guard.ts';
import { Ledger } from './ledger.ts';
import { digestsFor, Proposals } from './proposals.ts';
import { applied, type PlannedEdit, planRound, type Refusals } from './round.ts';
import { type FileChange, STDIN, Workspace } from './workspace.ts';

// Two checks of plugins could undo each other's edits for ever.
const MOST_ROUNDS = 20;

export interface FixOptions extends Pick<
  FileOptions,
  'from' | 'values' | 'set' | 'fetch' | 'fetchCharts' | 'onProgress' | 'onNotice'
> {
  /** Write the files. Without it the result only says what would change. */
  write?: boolean;
  /** Also make the edits that can change how a workload behaves. */
  unsafe?: boolean;
  /** What "-" in `from` stands for. Its changes are those of the file "stdin". */
  stdin?: Uint8Array | string;
  /** The milliseconds that one request to a registry may take. */
  requestTimeout?: number;
}

export interface FixResult {
  changes: FileChange[];
  /** The findings that the changes repair, at their lines before. */
  repaired: FixFinding[];
  /** The findings that are left with the changes made, each with why. Waived ones are not among them. */
  remaining: (FixFinding & { cause: string })[];
  /** On the files as they are left: with the changes if they were written or are to standard input. */
  report: Report;
}

const WAIVED = 'A waived finding has the same edit, so the field is left alone.';
const UNREADABLE = "Its edit was held back: with this round's edits, a part of the input could no longer be read.";

const allRefused = (attempts: FixAttempt[], refusal: string): Refusals =>
  new Map(attempts.map((each) => [each, refusal]));

const errorsIn = ({ header }: Snapshot): number =>
  header.problems.filter(({ severity }) => severity === 'error').length;

class Fixer {
  private readonly ledger = new Ledger();
  private readonly workspace: Workspace;
  private readonly registries?: Registries;
  private readonly stdin?: Buffer;

  constructor(
    private readonly certification: Certification,
    private readonly options: FixOptions,
  ) {
    const { images } = certification.config;
    const { from, stdin, requestTimeout } = options;
    this.stdin = stdin === undefined ? undefined : Buffer.from(stdin);
    this.workspace = new Workspace(from, this.stdin);
    this.registries = images.readRegistries ? new Registries(images, requestTimeout) : undefined;
  }

  async run(): Promise<FixResult> {
    const { workspace, ledger } = this;
    const { write, unsafe = false, onNotice } = this.options;
    const first = await this.evaluate(workspace.texts(), onNotice);
    let last = first;
    for (let round = 0, next; round < MOST_ROUNDS && (next = await this.afterRound(last)); round++) last = next;
    if (write) workspace.save();

    const left = last.candidates.filter(({ isWaived }) => !isWaived);
    const changes = workspace.changes();
    const kept = changes.filter(({ file }) => write || (this.stdin && file === STDIN));
    const asLeft = async (): Promise<EvaluatedFiles> =>
      kept.length === 0 ? first : this.evaluate(new Map(kept.map(({ file, after }) => [file, after])));
    return {
      changes,
      repaired: ledger.repaired(left),
      remaining: left.map((candidate) => ({ ...candidate.finding, cause: ledger.causeOf(candidate, unsafe) })),
      report: (kept.length === changes.length ? last : await asLeft()).report,
    };
  }

  private async evaluate(texts: Map<string, string>, onNotice?: FixOptions['onNotice']): Promise<EvaluatedFiles> {
    const { certification, registries, options } = this;
    const read = await readFiles({ ...options, texts, onNotice, config: certification.config });
    const snapshot = registries ? await withRegistryAnswers(read, certification, registries, options.onProgress) : read;
    return evaluated(snapshot, certification);
  }

  /** The edits of one round that can be made and do no harm. */
  private async nextEdits({ snapshot, candidates }: EvaluatedFiles): Promise<PlannedEdit[]> {
    const { certification, options, workspace, ledger, registries } = this;
    const { unsafe = false, onProgress } = options;
    const { wanted, declined } = attemptsAmong(candidates, unsafe);
    ledger.refuse(allRefused(declined, WAIVED));
    const attempts = wanted.filter((attempt) => !ledger.has(attempt));
    const answers =
      registries &&
      (await digestsFor(
        attempts.flatMap(({ edits }) => edits),
        registries,
        onProgress,
      ));
    const { planned, refusals } = planRound(attempts, new Proposals(snapshot, workspace, answers));
    const { made, refusals: unmade } = applied(planned);
    ledger.refuse(new Map([...refusals, ...unmade]));

    const digests = new Map([...(answers ?? [])].map(([image, { found }]) => [image, found?.digest]));
    const hasApplications = snapshot.entries.some(({ installs }) => installs?.units.length);
    const inputs = inputsAround(options.from, hasApplications);
    const heldBack = await heldBackAmong(made, inputs, { certification, options, workspace, unsafe, digests });
    ledger.holdBack(heldBack);
    return made.filter((each) => !heldBack.has(each));
  }

  /** What the input holds after one more round of edits. Nothing if there were none, or if they broke it. */
  private async afterRound(before: EvaluatedFiles): Promise<EvaluatedFiles | undefined> {
    const { workspace, ledger } = this;
    const { texts, made } = applied(await this.nextEdits(before));
    if (made.length === 0) return undefined;
    const after = await this.evaluate(workspace.texts(texts));
    if (errorsIn(after.snapshot) > errorsIn(before.snapshot)) return void ledger.refuse(allRefused(made, UNREADABLE));
    for (const [file, text] of texts) file.editable = new EditableFile(text);
    ledger.record(made);
    return after;
  }
}

const isPipe = (path: string): boolean => existsSync(path) && !statSync(path).isFile() && !statSync(path).isDirectory();

export function fixFiles(certification: Certification, options: FixOptions): Promise<FixResult> {
  const { from = [], values = [], stdin } = options;
  if (from.length === 0) throw new UsageError('fix edits files. Name them with --from.');
  if (from.includes('-') !== (stdin !== undefined))
    throw new UsageError('"-" in the option "from" and the option "stdin" go together.');
  if (stdin && startsLikeSnapshot(Buffer.from(stdin.slice(0, 512)).toString()))
    throw new UsageError('Standard input is a snapshot, and fix edits manifests. Give it those.');
  const pipe = [...from, ...values].find(isPipe);
  if (pipe)
    throw new UsageError(`fix reads its input more than once, and ${pipe} is a pipe. Name a file, or use "--from -".`);
  return new Fixer(certification, options).run();
}
