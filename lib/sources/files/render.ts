// Runs the user's own helm or kustomize: with no shell between, and with no cluster in sight.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, devNull, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import type { Cause } from '../../snapshot/unseen.ts';
import { collectBytes } from '../../support/byte-stream.ts';
import { causeOf } from '../../support/errors.ts';
import { inMebibytes, LIMITS } from '../../support/limits.ts';
import { decodeText } from '../../support/read-text.ts';
import { listed, shortened } from '../../support/text.ts';
import { reportedPath } from './paths.ts';

const DEADLINE_MINUTES = 5;
// More would gain little, and each Helm takes memory.
const MOST_AT_ONCE = 8;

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

/** Rethrows any other error. */
export function asRenderFailure(error: unknown): RenderFailure {
  if (error instanceof RenderFailure) return error;
  throw error;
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
  input?: string;
  cwd?: string;
  /** Open files that the program gets as descriptors 3 and up. */
  descriptors?: number[];
}

/** The programs and temporary files of one run. Call `close` when it is over. */
export class Runner {
  private readonly limit = pLimit(Math.min(availableParallelism(), MOST_AT_ONCE));
  private readonly children = new Set<ChildProcess>();
  private readonly environment = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(HELM_KUBE|KUBERNETES_)/.test(name))),
    KUBECONFIG: devNull,
  };
  private scratch?: string;

  constructor() {
    process.on('exit', this.close);
  }

  readonly close = (): void => {
    process.off('exit', this.close);
    this.limit.clearQueue();
    for (const child of this.children) child.kill('SIGKILL');
    if (this.scratch) rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 });
  };

  newFolder(): string {
    this.scratch ??= mkdtempSync(join(tmpdir(), 'kube-certify-'));
    return mkdtempSync(join(this.scratch, 'unit-'));
  }

  /** The output of the first command that is installed. */
  run(commands: Command[], options: RunOptions = {}): Promise<string> {
    return this.limit(async () => {
      for (const command of commands) {
        const output = await this.outputOf(command, options);
        if (output !== undefined) return output;
      }
      const programs = commands.map(([program]) => program);
      throw new RenderFailure(
        `it needs ${listed(programs, 'or')}, which was not found on PATH. Install it, or give --from the rendered manifests`,
      );
    });
  }

  private async outputOf([program, ...args]: Command, options: RunOptions): Promise<string | undefined> {
    const { input, cwd, descriptors = [] } = options;
    let child: ChildProcess;
    try {
      child = spawn(program, args, {
        cwd,
        env: this.environment,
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
    const timer = setTimeout(() => child.kill('SIGKILL'), DEADLINE_MINUTES * 60_000);
    const [output, errors, [status]] = await Promise.all([
      collectBytes(child.stdout as AsyncIterable<Buffer>, LIMITS.fileBytes),
      collectBytes(child.stderr as AsyncIterable<Buffer>, LIMITS.objectBytes),
      once(child, 'close'),
    ]);
    clearTimeout(timer);
    this.children.delete(child);
    if (!output) throw new RenderFailure(`${program} wrote more than the limit of ${inMebibytes(LIMITS.fileBytes)}`);
    if (child.killed) throw new RenderFailure(`${program} did not finish within ${DEADLINE_MINUTES} minutes`);
    if (status === 0) return decodeText(output);
    // The copy of a kustomization has the original's path below its temporary folder.
    const message = (errors?.toString().trim() ?? '').replace(/[^\s'"]*kube-certify-\w{6}[\\/]unit-\w{6}/g, '');
    throw new RenderFailure(`${program} failed`, { details: shortened(message, 4000) });
  }
}
