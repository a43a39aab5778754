// The logins that Docker and Podman have stored. No message quotes a file or a helper, since either may hold a credential.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { getOrCreate, isRecord, lazy } from '../../support/collections.ts';
import { UsageError } from '../../support/errors.ts';
import { valueAt } from '../../support/field-path.ts';
import { readText } from '../../support/read-text.ts';
import { quoted } from '../../support/text.ts';
import { parseObject } from '../cluster/request-error.ts';

export interface Login {
  /** "user:password" in base64. */
  basic?: string;
  /** An OAuth refresh token, for the token service. */
  identityToken?: string;
  /** A Bearer token, for the registry itself. */
  registryToken?: string;
  /** Why a login that may exist could not be had. Public images need none. */
  fault?: string;
}

// The name under which Docker keeps the login for Docker Hub.
const DOCKER_HUB = 'https://index.docker.io/v1/';

const textAt = (value: unknown, ...keys: string[]): string | undefined => {
  const found = valueAt(value, ...keys);
  return typeof found === 'string' && found !== '' ? found : undefined;
};

export const basicOf = (user = '', password = ''): string => Buffer.from(`${user}:${password}`).toString('base64');

interface StoredLogins {
  settings?: unknown;
  fault?: string;
}

function storedLogins(firstFile?: string): StoredLogins[] {
  const { REGISTRY_AUTH_FILE, DOCKER_AUTH_CONFIG, DOCKER_CONFIG, XDG_RUNTIME_DIR, XDG_CONFIG_HOME } = process.env;
  const inFiles = (...files: (string | undefined)[]): StoredLogins[] =>
    files.flatMap((file) => (file && existsSync(file) ? readAuthFile(file) : []));
  return [
    ...inFiles(firstFile, REGISTRY_AUTH_FILE),
    ...(DOCKER_AUTH_CONFIG ? [parseLogins(DOCKER_AUTH_CONFIG, 'DOCKER_AUTH_CONFIG')] : []),
    ...inFiles(
      join(DOCKER_CONFIG || join(homedir(), '.docker'), 'config.json'),
      XDG_RUNTIME_DIR && join(XDG_RUNTIME_DIR, 'containers/auth.json'),
      join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'containers/auth.json'),
    ),
  ];
}

function parseLogins(text: string, source: string): StoredLogins {
  const settings = parseObject(text.trim() || '{}');
  return settings ? { settings } : { fault: `${source} is not JSON` };
}

function readAuthFile(file: string): StoredLogins {
  try {
    return parseLogins(readText(file, 'the logins in'), file);
  } catch (error) {
    if (error instanceof UsageError) return { fault: error.message.replace(/\.$/, '') };
    throw error;
  }
}

/** A key is a host, a URL of which only the host counts, or for Podman a host with a path. */
const scopeOfKey = (key: string): string =>
  key
    .toLowerCase()
    .replace(/^https?:\/\/([^/]*).*|\/(v[12]\/?)?$/, '$1')
    .replace(/^(index|registry-1)\.docker\.io(?=\/|$)/, 'docker.io');

/** The value under the longest key that covers a repository's full name. */
function entryFor(name: string, entries: unknown): unknown {
  const [closest] = Object.entries(isRecord(entries) ? entries : {})
    .map(([key, value]) => ({ scope: scopeOfKey(key), value }))
    .filter(({ scope }) => `${name}/`.startsWith(`${scope}/`))
    .sort((a, b) => b.scope.length - a.scope.length);
  return closest?.value;
}

function storedLogin(entry: unknown): Login {
  const [auth, user, password] = ['auth', 'username', 'password'].map((key) => textAt(entry, key));
  return {
    // Encoded anew, since `base64` breaks long lines.
    basic: auth ? Buffer.from(auth, 'base64').toString('base64') : user && basicOf(user, password),
    identityToken: textAt(entry, 'identitytoken'),
    registryToken: textAt(entry, 'registrytoken'),
  };
}

function askHelper(helper: string, host: string, timeout: number): Promise<Login> {
  const program = `docker-credential-${helper}`;
  const failed = (what: string): Login => ({ fault: `the credential helper ${quoted(program)} ${what}` });
  if (!/^[\w.-]+$/.test(helper)) return Promise.resolve(failed('is no name of a program'));
  return new Promise((resolve) => {
    const child = execFile(program, ['get'], { timeout, killSignal: 'SIGKILL' }, (error, output) => {
      if (error?.code === 'ENOENT') return resolve(failed('is not installed'));
      if (error) return resolve(output.includes('credentials not found') ? {} : failed('failed'));
      const answer = parseObject(output);
      const [user, secret] = [textAt(answer, 'Username'), textAt(answer, 'Secret')];
      if (!secret) return resolve(answer ? {} : failed('printed no login'));
      resolve(user === '<token>' ? { identityToken: secret } : { basic: basicOf(user, secret) });
    });
    child.stdin?.on('error', () => {}).end(host === 'docker.io' ? DOCKER_HUB : host);
  });
}

export const isUsable = ({ basic, identityToken, registryToken }: Login): boolean =>
  Boolean(basic ?? identityToken ?? registryToken);

export class Logins {
  private readonly files = lazy(() => storedLogins(this.firstFile));
  private readonly helped = new Map<string, Promise<Login>>();

  /** `firstFile` has Docker's format, and comes before Docker's own. */
  constructor(
    private readonly timeout: number,
    private readonly firstFile?: string,
  ) {}

  /** The first login for this repository. In each file a helper comes before what the file itself holds. */
  async find(host: string, repository: string): Promise<Login> {
    const name = `${host}/${repository}`;
    let firstFault: string | undefined;
    for (const { settings, fault } of this.files()) {
      const helper = entryFor(name, valueAt(settings, 'credHelpers')) ?? valueAt(settings, 'credsStore');
      const helped =
        typeof helper === 'string' && helper !== ''
          ? await getOrCreate(this.helped, `${helper} ${host}`, () => askHelper(helper, host, this.timeout))
          : {};
      const login = [helped, storedLogin(entryFor(name, valueAt(settings, 'auths')))].find(isUsable);
      if (login) return login;
      firstFault ??= fault ?? helped.fault;
    }
    return { fault: firstFault };
  }
}
