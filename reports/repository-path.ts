// Code review tools find a file from the repository's root, wherever the run was started.
import { posix } from 'node:path';
import type { Report } from '../lib/report/report.ts';

export function pathInRepository({ snapshot: { source } }: Report, file: string): string {
  const prefix = source.type === 'files' && source.repositoryPrefix;
  return prefix && file !== 'stdin' ? posix.join(prefix, file) : file;
}
