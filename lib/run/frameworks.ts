// Frameworks that the config names by their files.
import { existsSync } from 'node:fs';
import type { Config } from '../config/config.ts';
import { type Framework, frameworkSchema } from '../config/framework-schema.ts';
import { FRAMEWORKS } from '../config/frameworks.ts';
import { loadSettings } from '../config/load.ts';
import { builtinHint } from '../evaluate/frameworks.ts';
import { UsageError } from '../support/errors.ts';

function loaded(file: string): Framework {
  if (!existsSync(file)) throw new UsageError(`Cannot read the framework ${file}: no such file. ${builtinHint()}`);
  return loadSettings(file, 'framework', () => frameworkSchema);
}

/** Puts each file's content in place of its path, so that the report holds it and `verify` needs no file. */
export const withFrameworksLoaded = (config: Config): Config => ({
  ...config,
  frameworks: config.frameworks.map((entry) =>
    typeof entry === 'string' && !FRAMEWORKS.has(entry) ? loaded(entry) : entry,
  ),
});
