// Runs the user's own helm, kustomize or git: with no shell between, and with no cluster or network in sight.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, join, relative, sep } from 'node:path';
import pLimit from 'p-limit';
import type { Location } from '../../snapshot/origin.ts';
import type { Cause } from '../../snapshot/unseen.ts';
import { collectBytes } from '../../support/byte-stream.ts';
import { causeOf } from '../../support/errors.ts';
import { inMebibytes, LIMITS } from '../../support/limits.ts';
import { decodeText } from '../../support/read-text.ts';
import { listed, shortened } from '../../support/text.ts';
import { offlineEnvironment, unattendedEnvironment, wantedNetwork } from './offline.ts';
import { isBelow, reportedPath } from './paths.ts';
import { safeMessage } from './program-message.ts';

const DEADLINE_MINUTES = 5;
// More would gain little, and each Helm takes memory.
const MOST_AT_ONCE = 8;
const HAS_PROCESS_GROUPS = process.platform !== 'win32';

export type Command = [program: string, ...args: string[]];

/** Why something cannot be rendered, as a clause that may go on with its remedy. */
export class RenderFailure extends Error {
  override readonly cause: Cause;
  /** The program's own message. It may quote values, so it stays out of reports. */
  readonly details?: string;

  constructor(message: string, { cause = 'not-rendered', details }: { cause?: Cause; details?: string } = {}) {
    super(message);
    this.cause = cause;
    this.details = details;
  }
}

/** What a chart or a kustomization names and the input does not hold. */
export class MissingPart extends RenderFailure {
  constructor(
    readonly part: { kind: string; name: string; location: Location },
    { message, cause, details }: RenderFailure,
  ) {
    super(message, { cause, details });
  }
}

/** Rethrows any other error. */
export function asRenderFailure(error: unknown): RenderFailure {
  if (error instanceof RenderFailure) return error;
  throw error;
}

/** Waits for all, and throws the first failure of the list rather than the quickest, so that runs agree. */
export async function allInOrder<Result>(work: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** Copies a file or a folder into a temporary folder, with what its links lead to. */
export function copyTree(from: string, to: string): void {
  try {
    cpSync(from, to, { recursive: true, dereference: true, filter: (path) => basename(path) !== '.git' });
  } catch (error) {
    throw new RenderFailure(`${reportedPath(from)} cannot be copied: ${causeOf(error)}`);
  }
}

interface RunOptions {
  input?: string | Buffer;
  cwd?: string;
  /** Open files that the program gets as descriptors 3 and up. */
  descriptors?: number[];
  /** Leaves it the network. Only the code of --fetch sets this. */
  isOnline?: boolean;
  /** Ends it, and the reason is thrown. */
  signal?: AbortSignal;
}

/** Ends a program with those that it started, which would keep its output open. */
function end({ pid = NaN }: ChildProcess): void {
  try {
    process.kill(HAS_PROCESS_GROUPS ? -pid : pid, 'SIGKILL');
  } catch {
    // It has just ended.
  }
}

/** The programs and temporary files of one run. Call `close` when it is over. */
export class Runner {
  private readonly limit = pLimit(Math.min(availableParallelism(), MOST_AT_ONCE));
  private readonly children = new Set<ChildProcess>();
  private readonly offline = offlineEnvironment();
  private readonly cleanups: (() => unknown)[] = [];
  private scratch?: string;

  constructor() {
    process.on('exit', this.close);
  }

  readonly close = (): void => {
    process.off('exit', this.close);
    this.limit.clearQueue();
    this.children.forEach(end);
    for (const cleanup of this.cleanups.splice(0)) cleanup();
    if (this.scratch) rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 });
  };

  onClose(cleanup: () => unknown): void {
    this.cleanups.push(cleanup);
  }

  newFolder(): string {
    this.scratch ??= realpathSync.native(mkdtempSync(join(tmpdir(), 'kube-certify-')));
    return mkdtempSync(join(this.scratch, 'unit-'));
  }

  /** The one from `newFolder` that holds a real path. */
  folderOf(path: string): string | undefined {
    const { scratch } = this;
    return scratch && isBelow(path, scratch) ? join(scratch, relative(scratch, path).split(sep)[0] ?? '') : undefined;
  }

  /** The output of the first command that is installed. */
  async run(commands: Command[], options: RunOptions = {}): Promise<string> {
    return decodeText(await this.runForBytes(commands, options));
  }

  runForBytes(commands: Command[], options: RunOptions = {}): Promise<Buffer> {
    const work = async (): Promise<Buffer> => {
      for (const command of commands) {
        const output = await this.outputOf(command, options);
        if (output !== undefined) return output;
      }
      const programs = commands.map(([program]) => program);
      throw new RenderFailure(
        `it needs ${listed(programs, 'or')}, which was not found on PATH. Install it, or give --from the rendered manifests`,
      );
    };
    // One that waits for a server takes no processor's turn.
    return options.isOnline ? work() : this.limit(work);
  }

  private async outputOf([program, ...args]: Command, options: RunOptions): Promise<Buffer | undefined> {
    const { input, cwd, descriptors = [], isOnline, signal } = options;
    let child: ChildProcess;
    try {
      child = spawn(program, args, {
        cwd,
        env: isOnline ? unattendedEnvironment() : this.offline,
        // In a session of its own, it has no terminal on which to ask for a password.
        detached: HAS_PROCESS_GROUPS,
        stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe', ...descriptors],
      });
      await once(child, 'spawn');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw new RenderFailure(`${program} could not be started`, { details: causeOf(error) });
    }

    // A program that fails early does not take its input, and its status says so.
    child.stdin?.on('error', () => {}).end(input);
    this.children.add(child);
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      end(child);
    }, DEADLINE_MINUTES * 60_000);
    signal?.addEventListener('abort', () => end(child));
    const [output, errors, [status]] = await Promise.all([
      collectBytes(child.stdout as AsyncIterable<Buffer>, LIMITS.fileBytes),
      collectBytes(child.stderr as AsyncIterable<Buffer>, LIMITS.objectBytes),
      once(child, 'close'),
    ]);
    clearTimeout(timer);
    this.children.delete(child);
    signal?.throwIfAborted();
    if (!output) throw new RenderFailure(`${program} wrote more than the limit of ${inMebibytes(LIMITS.fileBytes)}`);
    if (isLate) throw new RenderFailure(`${program} did not finish within ${DEADLINE_MINUTES} minutes`);
    if (status === 0) return output;
    // The copy of a kustomization has the original's path below its temporary folder.
    const message = (errors?.toString().trim() ?? '').replace(/[^\s'"]*kube-certify-\w{6}[\\/]unit-\w{6}/g, '');
    const details = shortened(safeMessage(message, args, typeof input === 'string' ? input : undefined), 4000);
    if (isOnline || !wantedNetwork(message)) throw new RenderFailure(`${program} failed`, { details });
    throw new RenderFailure(`${program} would have to fetch something that the input names. Vendor it`, {
      cause: 'no-source',
      details,
    });
  }
}
