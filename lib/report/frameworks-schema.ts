import * as z from 'zod';

const control = z.object({
  id: z.string(),
  title: z.string(),
  status: z.enum(['failed', 'error', 'waived', 'passed', 'not-applicable', 'not-assessed', 'manual', 'attested']),
  checks: z.array(z.string()).describe('The ids of the checks that decide it. Their objects are its evidence.'),
  attestation: z
    .object({ statement: z.string(), by: z.string(), date: z.string(), expires: z.string().optional() })
    .optional()
    .describe('What a person has confirmed, if the status is attested.'),
  note: z.string().optional().describe('Why it has this status, or what a person must confirm.'),
});

export const frameworkReportSchema = z.object({
  id: z.string(),
  title: z.string(),
  notice: z.string().optional().describe('What the mapping is, and what it leaves out.'),
  controls: z.array(control).describe('Every control, whatever the scope and the selection.'),
});
