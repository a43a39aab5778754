// What became of each finding's edit, over all rounds.
import { obstacleTo } from '../check/fix.ts';
import { getOrCreate } from '../support/collections.ts';
import type { FixAttempt, FixCandidate, FixFinding } from './findings.ts';
import type { Refusals } from './round.ts';

/** The same before and after an edit elsewhere has moved its line. */
const keyOf = ({ finding, entry }: FixCandidate): string =>
  JSON.stringify({ ...finding, location: entry.origin?.file });

const isRepair = ({ candidate, edits }: FixAttempt): boolean => edits === candidate.fix?.edits;

export class Ledger {
  private readonly made = new Map<string, FixAttempt[]>();
  private readonly heldBack = new Set<string>();
  private readonly refusals = new Map<string, string>();

  refuse(refusals: Refusals): void {
    for (const [{ candidate }, refusal] of refusals) this.refusals.set(keyOf(candidate), refusal);
  }

  holdBack(refusals: Refusals): void {
    this.refuse(refusals);
    for (const { candidate } of refusals.keys()) this.heldBack.add(keyOf(candidate));
  }

  record(made: FixAttempt[]): void {
    for (const attempt of made) {
      getOrCreate(this.made, keyOf(attempt.candidate), () => []).push(attempt);
      this.refusals.delete(keyOf(attempt.candidate));
    }
  }

  /** An edit that did not help, or would have done harm, is not tried twice. */
  has({ candidate, edits }: FixAttempt): boolean {
    return (
      this.heldBack.has(keyOf(candidate)) ||
      this.attemptsOn(candidate).some((attempt) => JSON.stringify(attempt.edits) === JSON.stringify(edits))
    );
  }

  /** The findings that were edited, and are not among those left. */
  repaired(left: FixCandidate[]): FixFinding[] {
    const keys = new Set(left.map(keyOf));
    return [...this.made].flatMap(([key, [first]]) => (first && !keys.has(key) ? first.candidate.finding : []));
  }

  causeOf(candidate: FixCandidate, unsafe: boolean): string {
    const { fix, entry } = candidate;
    if (this.attemptsOn(candidate).some(isRepair)) return 'Its edit was made, and did not repair it.';
    const refusal =
      this.refusals.get(keyOf(candidate)) ?? fix?.edits.map((edit) => obstacleTo(edit, entry)).find(Boolean);
    if (refusal) return refusal;
    if (!fix?.edits.length) return 'It has no automatic edit.';
    return fix.unsafe && !unsafe
      ? 'Its edit can change how the workload behaves, and needs --unsafe.'
      : 'Its edit gets in the way of another.';
  }

  private attemptsOn(candidate: FixCandidate): FixAttempt[] {
    return this.made.get(keyOf(candidate)) ?? [];
  }
}
