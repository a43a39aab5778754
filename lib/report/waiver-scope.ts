import type { Config } from '../config/config.ts';

type NarrowingKeys = Config['waivers' | 'acceptUnseen'][number];

const NOT_NARROWING = ['check', 'reason', 'expires'];

/** What a waiver or an entry of acceptUnseen is narrowed to: "namespace bank, name ledger-*". */
export const waiverScope = (entry: NarrowingKeys): string =>
  Object.entries(entry)
    .flatMap(([key, pattern]) => (pattern && !NOT_NARROWING.includes(key) ? [`${key} ${pattern}`] : []))
    .join(', ') || 'every object';
