// Edits the files and runs the checks again, until no edit is left. What it reports as repaired, it has seen repaired.
import { existsSync, statSync } from 'node:fs';
import { withRegistryAnswers } from '../run/ask-registries.ts';
import { type Certification, certifySnapshot } from '../evaluate/certify.ts';
import type { Report } from '../report/report.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { type FileOptions, readFiles } from '../sources/files/read-files.ts';
import { Registries } from '../sources/registry/registries.ts';
import { UsageError } from '../support/errors.ts';
import { decodeText } from '../support/read-text.ts';
import { type Candidate, candidatesIn, type Finding } from './findings.ts';
import { Ledger } from './ledger.ts';
import { digestsFor, editsOf, Proposals } from './proposals.ts';
import { runRound } from './round.ts';
import { type FileChange, STDIN, Workspace } from './workspace.ts';

// Two checks of plugins could undo each other's edits for ever.
const MOST_ROUNDS = 20;

export interface FixOptions extends Pick<FileOptions, 'from' | 'values' | 'set' | 'fetch' | 'fetchCharts' | 'onProgress' | 'onNotice'> {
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
  repaired: Finding[];
  /** The findings that are left with the changes made, each with why. Waived ones are not among them. */
  remaining: (Finding & { cause: string })[];
  /** On the files as they are left: with the changes if they were written or are to standard input. */
  report: Report;
}

const UNDONE =
  "The input no longer rendered with this round's edits, as when a patch names an edited field, so they were undone.";

/** Kustomize reads the disk, so until the files are written it renders what they held before. */
const isRendered = ({ entry }: Candidate): boolean => entry.origin?.writer === 'resource';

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
    const { certification, workspace, ledger } = this;
    const { write, unsafe = false, onNotice } = this.options;
    const first = await this.read([], onNotice);
    let [snapshot, candidates] = [first, candidatesIn(first, certification)];
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const current = write || round === 0 ? candidates : candidates.filter((candidate) => !isRendered(candidate));
      const next = await this.afterRound(snapshot, current);
      if (!next) break;
      [snapshot, candidates] = [next, candidatesIn(next, certification)];
    }

    const onlySeemsLeft = (candidate: Candidate): boolean =>
      !write && isRendered(candidate) && ledger.hasRepairFor(candidate);
    const left = candidates.filter((candidate) => !candidate.isWaived && !onlySeemsLeft(candidate));
    const changes = workspace.changes();
    const kept = write ? changes : changes.filter(({ file }) => this.stdin && file === STDIN);
    if (kept.length < changes.length) snapshot = kept.length === 0 ? first : await this.read(kept);
    return {
      changes,
      repaired: ledger.repaired(left),
      remaining: left.map((candidate) => ({ ...candidate.finding, cause: ledger.causeOf(candidate, unsafe) })),
      report: certifySnapshot(snapshot, certification),
    };
  }

  private async read(changes: FileChange[], onNotice?: FixOptions['onNotice']): Promise<Snapshot> {
    const { certification, registries, options, stdin } = this;
    const texts = new Map(stdin && [[STDIN, decodeText(stdin)]]);
    for (const { file, after } of changes) texts.set(file, after);
    const snapshot = await readFiles({ ...options, texts, onNotice, config: certification.config });
    return registries ? withRegistryAnswers(snapshot, certification, registries, options.onProgress) : snapshot;
  }

  /** What the input holds after one more round of edits. Nothing if there were none, or if they broke it. */
  private async afterRound(snapshot: Snapshot, candidates: Candidate[]): Promise<Snapshot | undefined> {
    const { workspace, ledger, registries } = this;
    const { write, unsafe = false, onProgress } = this.options;
    const attempts = candidates
      .map((candidate) => ({ candidate, edits: editsOf(candidate, unsafe) }))
      .filter((attempt) => attempt.edits.length > 0 && !ledger.has(attempt));
    const edits = attempts.flatMap((attempt) => attempt.edits);
    const proposals = new Proposals(
      snapshot,
      workspace,
      registries && (await digestsFor(edits, registries, onProgress)),
    );

    const undo = workspace.checkpoint();
    const { made, refusals } = runRound(attempts, proposals);
    for (const [candidate, refusal] of refusals) ledger.refuse(candidate, refusal);
    if (made.length === 0) return undefined;
    if (write) workspace.save();
    const next = await this.read(workspace.changes()).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
    });
    if (next && errorsIn(next) <= errorsIn(snapshot)) {
      ledger.record(made);
      return next;
    }
    undo();
    if (write) workspace.save();
    for (const { candidate } of made) ledger.refuse(candidate, UNDONE);
    return undefined;
  }
}

const isPipe = (path: string): boolean => existsSync(path) && !statSync(path).isFile() && !statSync(path).isDirectory();

export function fixFiles(certification: Certification, options: FixOptions): Promise<FixResult> {
  const { from = [], values = [], stdin } = options;
  if (from.length === 0) throw new UsageError('fix edits files. Name them with --from.');
  if (from.includes('-') !== (stdin !== undefined))
    throw new UsageError('"-" in the option "from" and the option "stdin" go together.');
  const pipe = [...from, ...values].find(isPipe);
  if (pipe)
    throw new UsageError(`fix reads its input more than once, and ${pipe} is a pipe. Name a file, or use "--from -".`);
  return new Fixer(certification, options).run();
}
