// The label keys that a ConfigMap's data names. A snapshot keeps them, and not the data.
import type { KubeObject } from '../kubernetes/api/objects.ts';
import { keysInText } from '../kubernetes/labels/keys-in-text.ts';
import { isRecord } from '../support/collections.ts';
import { isHarmless, isSecretSetting, redactText } from './credentials.ts';

function keysInEntry(name: string, value: unknown): string[] {
  if (typeof value !== 'string' || keysInText(name, value).length === 0) return [];
  const isCredential = isSecretSetting(name) && !value.trim().includes('\n') && !isHarmless(name, value);
  return isCredential ? [] : keysInText(name, redactText(value));
}

/** By the name of the entry. Call it before the data is taken out. */
export const labelKeysInData = ({ data }: KubeObject & { data?: unknown }): Record<string, string[]> =>
  Object.fromEntries(
    Object.entries(isRecord(data) ? data : {})
      .map(([name, value]) => [name, keysInEntry(name, value)] as const)
      .filter(([, keys]) => keys.length > 0),
  );
