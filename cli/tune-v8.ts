// V8's defaults suit a server that runs for days. The command runs for seconds, often on two cores.
import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';

/** Each with the releases of Node that have it. V8 prints an error for a flag that it does not know. */
type Flag = [flag: string, first: number, last: number];

const AT_START: Flag[] = [
  // V8 lets the heap grow to four times what is in use before it collects. Twice costs no time that we could measure.
  ['--heap-growing-percent=100', 20, 26],
  // Parsing makes much short-lived garbage, so the young generation should reach its full size at once.
  ['--semi-space-growth-factor=16', 20, 23],
  // Optimising code that is only warm keeps four threads busy, which take the cores from the main one.
  ['--interrupt-budget=600000', 20, 20],
  ['--invocation-count-for-turbofan=25000', 22, 26],
  ['--no-turbo-inlining', 20, 26],
];

const MEBIBYTE = 2 ** 20;

const youngGenerationSize = (): number =>
  getHeapSpaceStatistics().find(({ space_name: name }) => name === 'new_space')?.space_size ?? 0;

/** Each is set as soon as it is due. */
const LATER: { isDue: () => boolean; flags: Flag[] }[] = [
  // From Node 24 on it would grow to 128 MB, and its limit can be set only before V8 starts.
  { isDue: () => youngGenerationSize() >= 32 * MEBIBYTE, flags: [['--semi-space-growth-factor=1', 24, 26]] },
  // Twice a large heap is hundreds of megabytes of garbage, so from here on memory matters more than time.
  {
    isDue: () => getHeapStatistics().used_heap_size >= 400 * MEBIBYTE,
    flags: [
      ['--heap-growing-percent=20', 20, 20],
      ['--heap-growing-percent=5', 22, 26],
    ],
  },
];

function setFlags(flags: Flag[]): void {
  const release = parseInt(process.versions.node);
  for (const [flag, first, last] of flags) if (first <= release && release <= last) setFlagsFromString(flag);
}

export function tuneV8(): void {
  setFlags(AT_START);
  for (const { isDue, flags } of LATER) {
    const watch = setInterval(() => {
      if (!isDue()) return;
      setFlags(flags);
      clearInterval(watch);
    }, 50).unref();
  }
}
