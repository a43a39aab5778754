import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect } from 'chai';
import { packageFile } from './package-files.ts';

/** The exit code and the signal of a process that runs these statements. */
function endOf(statements) {
  const script = `
    const { exitOnSignals, interruptibly, signalsHandled } = await import('./lib/support/interrupt.ts');
    exitOnSignals();
    const cleanUp = () => {};
    const send = (signal) => process.kill(process.pid, signal);
    ${statements}`;
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], {
    cwd: packageFile(''),
    timeout: 60_000,
    killSignal: 'SIGKILL',
  });
  return once(child, 'close');
}

describe('a long stretch of work', () => {
  it("gives way to SIGINT's handler", async () =>
    expect(await endOf("interruptibly(() => { send('SIGINT'); for (;;); });")).to.eql([130, null]));

  it('ends on SIGTERM once nothing is left to clean up', async () =>
    expect(
      await endOf(
        "process.on('exit', cleanUp).off('exit', cleanUp); await signalsHandled(); send('SIGTERM'); for (;;);",
      ),
    ).to.eql([null, 'SIGTERM']));

  it('exits on a SIGTERM that came while there was something to clean up', async () =>
    expect(
      await endOf(
        "process.on('exit', cleanUp); send('SIGTERM'); process.off('exit', cleanUp); await signalsHandled();",
      ),
    ).to.eql([143, null]));
});
