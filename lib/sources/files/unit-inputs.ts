// The files that a unit is rendered from, and what they tell without rendering it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Entry } from '../../snapshot/snapshot.ts';
import { LIMITS } from '../../support/limits.ts';
import { isFolder, realPath, statsOf } from './paths.ts';
import { FOREIGN_FOLDERS } from './walk.ts';

export interface UnitInputs {
  /** The real paths of files, charts and kustomizations. */
  paths: string[];
  /** All else that decides what is rendered, as JSON. */
  settings?: unknown;
  /** The application that deploys it. */
  installer?: Entry;
}

const LOCAL_DEPENDENCY = /\bfile:\/\/([^\s"',}]+)/g;

/** Applications, their sources and Argo CD's settings decide what else is rendered, and CRDs how it is rendered and validated. */
export const MATTERS_TO_OTHERS = /(fluxcd(\.controlplane)?|argoproj)\.io\/v\d|argocd-cm|CustomResourceDefinition/;

export const isChartFolder = (path: string): boolean => existsSync(join(path, 'Chart.yaml'));

/** Nothing if it cannot be read. A packed chart is unpacked. */
export function textIn(file: string): string | undefined {
  try {
    const bytes = readFileSync(file);
    return (file.endsWith('.tgz') ? gunzipSync(bytes, { maxOutputLength: LIMITS.fileBytes }) : bytes).toString();
  } catch {
    return undefined;
  }
}

/** The paths, with all in each chart, what its links lead to and the charts that it depends on by path. */
export function inputsOf(paths: string[]): string[] {
  const inputs = new Set(paths);
  const add = (path: string): void => {
    inputs.add(path);
    if (isFolder(path) && !walked.has(path)) walk(path);
  };
  const walked = new Set<string>();
  const walk = (folder: string): void => {
    walked.add(folder);
    for (const name of readdirSync(folder).filter((each) => !FOREIGN_FOLDERS.has(each))) {
      const path = realPath(join(folder, name));
      add(path);
      if (!/^(Chart|requirements)\.yaml$/.test(basename(name))) continue;
      for (const [, dependency = ''] of textIn(path)?.matchAll(LOCAL_DEPENDENCY) ?? [])
        add(realPath(resolve(folder, dependency)));
    }
  };
  paths.filter(isChartFolder).forEach(add);
  return [...inputs];
}

/** Whether one of the files may hold what the pattern finds. */
export const mayMention = (paths: string[], pattern: RegExp): boolean =>
  paths.some((path) => {
    const text = statsOf(path)?.isFile() ? textIn(path) : '';
    return text === undefined || pattern.test(text);
  });
