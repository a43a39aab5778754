// The report's types. They come from the schema, which is loaded only to read a report or to publish its JSON Schema.
import type { z } from 'zod';
import type { reportSchema } from './schema.ts';

export type Report = z.output<typeof reportSchema>;
export type Verdict = Report['verdict'];
export type CheckReport = Report['checks'][number];
export type ReportObject = CheckReport['objects'][number];
export type Coverage = NonNullable<Report['coverage']>;
export type UnseenEntry = Coverage['unseen'][number];
export type UnitReport = NonNullable<Report['units']>[number];
export type UnitVerdict = UnitReport['verdict'];
export type FrameworkReport = NonNullable<Report['frameworks']>[number];
