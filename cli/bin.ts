#!/usr/bin/env node
import { basename } from 'node:path';
import { causeOf } from '../lib/support/errors.ts';
import { exitOnSignals } from '../lib/support/interrupt.ts';
import { EXIT_CODES } from './exit-codes.ts';
import { main } from './main.ts';
import { tuneV8 } from './tune-v8.ts';

tuneV8();
exitOnSignals();

// A reader such as `head` may close the pipe early. The reports and the exit code still count.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    if (stream === process.stdout) console.error(`kube-certify: Cannot write to standard output: ${causeOf(error)}.`);
    process.exit(EXIT_CODES.usage);
  });
}

// kubectl finds a plugin, and the program that completes its arguments, by these names.
const [, script = '', ...args] = process.argv;
const name = basename(script);
await main(
  name === 'kubectl_complete-certify' ? ['__complete', ...args] : args,
  name === 'kubectl-certify' ? 'kubectl certify' : 'kube-certify',
);
