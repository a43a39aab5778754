import { setImmediate } from 'node:timers/promises';
import { runInNewContext } from 'node:vm';

/** A handler of SIGINT runs only once the code that is running has returned. This lets Ctrl-C stop a long stretch. */
export function interruptibly<Result>(work: () => Result): Result {
  if (process.listenerCount('SIGINT') === 0) return work();
  try {
    return runInNewContext('work()', { work }, { breakOnSigint: true, displayErrors: false }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_INTERRUPTED') process.emit('SIGINT', 'SIGINT');
    throw error;
  }
}

/** Resolves once the event loop has polled, so that a signal that came meanwhile has reached its handler. */
export async function signalsHandled(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

/**
 * Exiting runs the listeners that remove half-written files, and dying of a signal does not. But a handler of SIGTERM
 * waits for running code, so there is one only while such a listener is, and in process 1, which the signal spares.
 */
export function exitOnSignals(): void {
  const terminate = (): never => process.exit(143);
  let cleanups = process.pid === 1 ? 1 : 0;
  const update = (): void => {
    const isHandled = process.listeners('SIGTERM').includes(terminate);
    if (cleanups > 0 !== isHandled) process[isHandled ? 'off' : 'on']('SIGTERM', terminate);
  };
  process.on('SIGINT', () => process.exit(130));
  process.on('newListener', (event) => {
    if (event !== 'exit') return;
    cleanups += 1;
    update();
  });
  process.on('removeListener', (event) => {
    if (event !== 'exit') return;
    cleanups -= 1;
    void signalsHandled().then(update);
  });
  update();
}
