// The choices of the unit filter. Each carries its verdict and what is behind it, which no row of results may show.
import type { Report } from '../../lib/report/report.ts';
import { type Obstacle, obstaclesByUnit } from '../../lib/report/verdict.ts';
import { uniqueSorted } from '../../lib/support/collections.ts';
import { problemText } from '../caveats.ts';
import { VERDICT_MARKS } from '../marks.ts';
import { unitSentence, unitsOf } from '../units.ts';
import { subjectOf } from '../wording.ts';
import { unitOf } from './results.ts';

const SHOWN_CAUSES = 10;

const causeOf = (obstacle: Obstacle): string =>
  'message' in obstacle ? problemText(obstacle) : `${subjectOf(obstacle)}: ${obstacle.reason}`;

export function unitOptionsOf(report: Report): object[] {
  const obstaclesOf = obstaclesByUnit(report, report.units ?? []);
  const verdicts = new Map(
    unitsOf(report).map((unit) => {
      // A file's problems say more than its entry does.
      const obstacles = obstaclesOf(unit).filter((each) => !('kind' in each) || each.kind !== 'File');
      const causes = obstacles.slice(0, SHOWN_CAUSES).map(causeOf);
      const more = obstacles.length - causes.length;
      return [
        unit.name,
        JSON.stringify({ mark: VERDICT_MARKS[unit.verdict], sentence: unitSentence(unit), causes, more }),
      ];
    }),
  );
  const names = uniqueSorted([...verdicts.keys(), ...report.checks.flatMap(({ objects }) => objects.map(unitOf))]);
  return names.map((name) => ({ name, verdict: verdicts.get(name) }));
}
