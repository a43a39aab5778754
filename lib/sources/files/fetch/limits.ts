// What one fetch may take. docs/network.md states these.
const MIB = 2 ** 20;

export const FETCH_LIMITS = {
  atOnce: 8,
  silentSeconds: 20,
  requestSeconds: 300,
  downloadBytes: 100 * MIB,
  unpackedBytes: 500 * MIB,
  files: 100_000,
  /** Bases and submodules can name each other without end. */
  depth: 10,
} as const;
