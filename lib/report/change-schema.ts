import * as z from 'zod';

const count = z.int().nonnegative();

const field = z.object({
  path: z.string(),
  label: z.string().optional().describe('The path with the names of list items, if it passes any.'),
  before: z.unknown().optional().describe('Absent if the field was added. Credentials are redacted.'),
  after: z.unknown().optional().describe('Absent if the field was removed.'),
});

const changedObject = z.object({
  unit: z.string().optional(),
  apiVersion: z.string(),
  kind: z.string(),
  namespace: z.string().optional(),
  name: z.string(),
  change: z.enum(['added', 'modified', 'removed']),
  paths: z.array(z.string()).describe('The fields of a modified object that differ.'),
  fields: z.array(field).describe('The same with their values, or the fields of an added object that is not large.'),
});

export const changeSchema = z
  .object({
    since: z.string().optional().describe('The argument of --since.'),
    commit: z.string().optional().describe('Its merge base with HEAD.'),
    against: z.string().optional().describe('The argument of --against.'),
    verdict: z
      .enum(['certified', 'not-certified', 'incomplete'])
      .describe("The exit code follows it. With --since it is on what is new, and else it is the report's."),
    units: z.object({ changed: z.array(z.string()), unchanged: count }),
    objects: z.array(changedObject),
    config: z.array(field).optional().describe('With --since, what the change edits in the config.'),
    findings: z
      .object({
        new: z.array(z.string()).describe('Their fingerprints.'),
        waived: z.array(z.string()).describe('The fingerprints of those that are waived now and were not before.'),
        known: count,
        fixed: count,
      })
      .optional()
      .describe('With --since, the findings beside those of the earlier state.'),
    unseen: z
      .array(count)
      .optional()
      .describe('With --since, the places in coverage.unseen of what changed and could not be seen.'),
    problems: z.array(count).optional().describe('The same for the errors in problems.'),
    unevaluated: z.array(z.string()).optional().describe('With --since, the mandatory checks that missed some of it.'),
  })
  .describe('With --since or --against, what the input changes.');

export type ChangeReport = z.infer<typeof changeSchema>;
export type ChangedObject = z.infer<typeof changedObject>;
export type ChangedField = z.infer<typeof field>;
