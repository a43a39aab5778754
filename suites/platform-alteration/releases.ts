// How long each release of OpenShift is supported, and on which RHEL. Add a line for each new release.
interface OpenShiftRelease {
  name: string;
  /** The first day without support. For even releases from 4.12 on it includes extended support. */
  end: string;
  /** The versions of RHEL that workers may run. Those before 4.15 are certsuite's estimates. */
  rhel?: string[];
}

/** Oldest first. */
export const RELEASES: OpenShiftRelease[] = [
  { name: '4.1', end: '2020-05-05' },
  { name: '4.2', end: '2020-07-13' },
  { name: '4.3', end: '2020-10-27' },
  { name: '4.4', end: '2021-02-24' },
  { name: '4.5', end: '2021-07-27' },
  { name: '4.6', end: '2021-10-18' },
  { name: '4.7', end: '2022-08-24' },
  { name: '4.8', end: '2023-01-27' },
  { name: '4.9', end: '2023-04-18' },
  { name: '4.10', end: '2023-09-10', rhel: ['8.4', '8.5'] },
  { name: '4.11', end: '2024-02-10', rhel: ['8.4', '8.5'] },
  { name: '4.12', end: '2026-01-17', rhel: ['8.4', '8.5'] },
  { name: '4.13', end: '2024-11-17', rhel: ['8.6', '9.0'] },
  { name: '4.14', end: '2026-10-31', rhel: ['8.6', '9.0'] },
  { name: '4.15', end: '2025-08-27', rhel: ['8.8', '8.9', '8.10'] },
  { name: '4.16', end: '2027-06-27', rhel: ['8.8', '8.9', '8.10'] },
  { name: '4.17', end: '2026-04-01', rhel: ['8.8', '8.9', '8.10'] },
  { name: '4.18', end: '2028-02-25', rhel: ['8.8', '8.9', '8.10'] },
  { name: '4.19', end: '2026-12-17' },
  { name: '4.20', end: '2028-10-21' },
  { name: '4.21', end: '2027-08-03' },
  // Released on 2026-06-09. Its extended support is reckoned as the 36 months that the others got.
  { name: '4.22', end: '2029-06-09' },
];

/** The end of the newest release's maintenance. Any later release is supported at least as long. */
export const LATER_RELEASES_END = '2027-12-31';

export const FIRST_WITHOUT_RHEL = '4.19';

export const compareReleases = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

export const releaseNamed = (name?: string): OpenShiftRelease | undefined =>
  RELEASES.find((release) => release.name === name);
