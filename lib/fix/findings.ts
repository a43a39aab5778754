// The findings of a snapshot, with what a report leaves out: the entry behind each, and the edits of the waived ones.
import type { Check, Fix, Result } from '../check/check.ts';
import type { Certification } from '../evaluate/certify.ts';
import { type Pass, passesOver } from '../evaluate/passes.ts';
import { resultsOf } from '../evaluate/results.ts';
import { Waivers } from '../evaluate/waivers.ts';
import type { ReportObject } from '../report/report.ts';
import { locate } from '../snapshot/lines.ts';
import type { Entry, Snapshot } from '../snapshot/snapshot.ts';
import type { Unit } from '../snapshot/units.ts';

/** A finding, named as in a report. */
export interface Finding extends Pick<
  ReportObject,
  'kind' | 'namespace' | 'name' | 'container' | 'unit' | 'path' | 'location' | 'reason'
> {
  check: string;
  mandatory: boolean;
}

export interface Candidate {
  finding: Finding;
  fix?: Fix;
  isWaived: boolean;
  entry: Entry;
  unit?: Unit;
}

function failuresOf(check: Check, passes: Pass[]): [Result, Pass][] {
  try {
    return [...resultsOf(check, passes)].filter(([{ status }]) => status === 'non-compliant');
  } catch {
    // The report gives such a check the status "error", with the cause.
    return [];
  }
}

export function candidatesIn(snapshot: Snapshot, { plan, config }: Certification): Candidate[] {
  const passes = passesOver(snapshot, config);
  const waivers = new Waivers(config, snapshot.header.takenAt);
  const units = new Map(snapshot.header.units?.map((unit) => [unit.name, unit]));
  return plan.checks.flatMap(({ check, mandatory, skipped }) => {
    const waiverFor = waivers.forCheck(check.id);
    return (skipped ? [] : failuresOf(check, passes)).map(([{ place, reason, fix }, { store, unit }]): Candidate => {
      const { subject, writtenIn = subject, container, path } = place;
      const { name, namespace } = subject.metadata;
      const entry = store.entryOf(writtenIn);
      const about = { kind: subject.kind, namespace, name, container, unit: unit?.name, path };
      return {
        finding: { check: check.id, mandatory, ...about, location: locate(entry, path), reason },
        fix,
        isWaived: waiverFor(place, unit?.name) !== undefined,
        entry,
        unit: units.get(entry.unit ?? ''),
      };
    });
  });
}
