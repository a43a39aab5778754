import { openBytes } from '../../../../support/byte-stream.ts';

// In a tar archive, a file's name stands between zero bytes.
const CHART_ENTRY = /\0(\.\/)?[^/\0]{1,100}\/Chart\.yaml\0/;
const OVERLAP = 256;

/** Whether a .tgz holds a chart at its top. */
export async function isPackedChart(path: string): Promise<boolean> {
  let before = '\0';
  for await (const chunk of (await openBytes(path)).chunks) {
    const text = before + chunk.toString('latin1');
    if (CHART_ENTRY.test(text)) return true;
    before = text.slice(-OVERLAP);
  }
  return false;
}
