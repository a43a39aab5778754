// How much of each thing a summary shows. It takes the fullest level that fits a screen.
export interface Detail {
  /** Whether the edits that repair several findings lead. */
  edits: boolean;
  /** For each check. */
  findings: { mandatory: number; advisory: number };
  /** How many checks show findings, those with the most mandatory ones first. Absent means all. */
  checks?: number;
  problems: number;
  /** For each remedy. */
  unseen: number;
  units: number;
  /** Whether units that have no mandatory finding are listed, and how each was rendered. */
  allUnits: boolean;
}

export const SCREEN_LINES = 50;

export const EVERYTHING: Detail = {
  edits: true,
  findings: { mandatory: Infinity, advisory: Infinity },
  problems: Infinity,
  unseen: Infinity,
  units: Infinity,
  allUnits: true,
};

export const LEVELS: Detail[] = [
  { edits: true, findings: { mandatory: 5, advisory: 2 }, problems: 20, unseen: 5, units: 20, allUnits: true },
  { edits: true, findings: { mandatory: 5, advisory: 1 }, problems: 5, unseen: 2, units: 5, allUnits: false },
  { edits: false, findings: { mandatory: 3, advisory: 0 }, problems: 3, unseen: 1, units: 3, allUnits: false },
  { edits: false, findings: { mandatory: 1, advisory: 0 }, problems: 2, unseen: 1, units: 0, allUnits: false },
  ...[4, 3, 2, 1].map((checks) => ({
    edits: false,
    findings: { mandatory: 1, advisory: 0 },
    checks,
    problems: 2,
    unseen: 0,
    units: 0,
    allUnits: false,
  })),
  { edits: false, findings: { mandatory: 0, advisory: 0 }, problems: 1, unseen: 0, units: 0, allUnits: false },
];
