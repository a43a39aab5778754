// --wait: reads a cluster again for as long as a check says that its result may change.
import { setTimeout as sleep } from 'node:timers/promises';
import { WAIT_HINT } from '../check/progress.ts';
import { type Certification, certifySnapshot } from '../evaluate/certify.ts';
import { isGroupInSet } from '../snapshot/needs.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { unique } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';

const FIRST_PAUSE = 1000;
const LONGEST_PAUSE = 5000;
// A CI system ends a job that stays silent for long.
const LONGEST_SILENCE = 30_000;
const MOST_SHOWN = 5;

interface ClusterReading {
  /** Throws if the cluster could not be read at all. */
  outcome(): Snapshot;
  /** A sentence for each thing that may yet change. */
  awaited: string[];
  /** What makes waiting useless. */
  hopeless?: string;
}

const readErrorsIn = ({ header }: Snapshot): string[] =>
  header.coverage?.reads.flatMap(({ error }) => error ?? []) ?? [];

/** A release may bring an API of its own, which answers only some seconds after its pods are ready. */
const missingApisIn = ({ header }: Snapshot): string[] =>
  header.coverage?.unavailable.flatMap(({ group, error }) => (isGroupInSet(group, 'every-kind') ? error : [])) ?? [];

/** A list that fails now and did not at first may hide what is awaited, so it is tried again. */
function readingOf(snapshot: Snapshot, certification: Certification, errorsAtFirst: string[]): ClusterReading {
  const { checks } = certifySnapshot(snapshot, certification);
  const reasons = (among: typeof checks, wanted: string): string[] =>
    among.flatMap(({ objects }) => objects.flatMap(({ outlook, reason }) => (outlook === wanted ? reason : [])));
  const awaited = [
    ...reasons(checks, 'may-change').map((reason) => reason.replace(WAIT_HINT, '')),
    ...[...missingApisIn(snapshot), ...readErrorsIn(snapshot)].flatMap((error) =>
      errorsAtFirst.includes(error) ? [] : `Not read: ${error}.`,
    ),
  ];
  const mandatory = checks.filter((check) => check.mandatory);
  return { outcome: () => snapshot, awaited: unique(awaited), hopeless: reasons(mandatory, 'final')[0] };
}

function outage(error: unknown): ClusterReading {
  if (!(error instanceof UsageError)) throw error;
  const outcome = (): never => {
    throw error;
  };
  return { outcome, awaited: [error.message] };
}

function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m${seconds % 60}s`;
}

function shortList(awaited: string[]): string[] {
  const more = awaited.length - MOST_SHOWN;
  return [...awaited.slice(0, MOST_SHOWN), ...(more > 0 ? [`And ${more} more.`] : [])].map((line) => `  ${line}`);
}

/** The last reading, taken once nothing is in progress, something is broken for good, or `limit` milliseconds are up. */
export async function readUntilSettled(
  read: () => Promise<Snapshot>,
  certification: Certification,
  limit: number,
  say: (line: string) => void,
): Promise<Snapshot> {
  if (!certification.plan.checks.some(({ check, skipped }) => check.suite === 'health' && !skipped))
    say('No check of the health suite is selected, so --wait does not wait for workloads.');
  const start = performance.now();
  const elapsed = (): number => performance.now() - start;
  let errorsAtFirst: string[] | undefined;
  let said = { text: '', at: 0 };

  /** The snapshot if it is the last. Any other is dropped, so that two are never in memory. */
  async function tryOnce(): Promise<Snapshot | undefined> {
    const { outcome, awaited, hopeless } = await read().then(
      (snapshot) => readingOf(snapshot, certification, (errorsAtFirst ??= readErrorsIn(snapshot))),
      (error: unknown) => (errorsAtFirst ? outage(error) : Promise.reject(error)),
    );
    if (awaited.length === 0 && !said.text) return outcome();
    const time = duration(elapsed());
    const ending =
      (hopeless && `Stopped waiting after ${time}: ${hopeless}`) ||
      (awaited.length === 0 && `Nothing is in progress after ${time}.`) ||
      (elapsed() >= limit && `The wait ran out after ${time}.`);
    if (ending) {
      say(ending);
      return outcome();
    }
    const lines = shortList(awaited);
    if (lines.join() !== said.text || elapsed() - said.at >= LONGEST_SILENCE) {
      for (const line of [`Waiting, ${time} of ${duration(limit)}:`, ...lines]) say(line);
      said = { text: lines.join(), at: elapsed() };
    }
    return undefined;
  }

  for (let pause = FIRST_PAUSE; ; pause = Math.min(pause * 1.25, LONGEST_PAUSE)) {
    const before = elapsed();
    const snapshot = await tryOnce();
    if (snapshot) return snapshot;
    // A large cluster gets as much rest as its reading took.
    await sleep(Math.max(0, Math.min(Math.max(pause, elapsed() - before), limit - elapsed())));
  }
}
