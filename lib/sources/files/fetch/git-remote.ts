// Asks a Git server, through the user's own Git and so with its logins.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sumOf } from '../../../support/collections.ts';
import { inMebibytes } from '../../../support/limits.ts';
import { RequestError } from '../../cluster/request-error.ts';
import { git } from '../git.ts';
import { statsOf } from '../paths.ts';
import { asRenderFailure, RenderFailure } from '../render.ts';
import type { Client } from './client.ts';
import { FETCH_LIMITS } from './limits.ts';

const SETTINGS = [
  // Git would follow one to any host.
  'http.followRedirects=false',
  'http.lowSpeedLimit=1',
  `http.lowSpeedTime=${FETCH_LIMITS.silentSeconds}`,
  'protocol.file.allow=never',
  'protocol.ext.allow=never',
  'fetch.unpackLimit=1',
  'gc.auto=0',
  'maintenance.auto=false',
].flatMap((setting) => ['-c', setting]);

// Git's own words may quote what a server sent, so they stay out of the report.
const FAULTS: [RegExp, string][] = [
  [
    /could not read (Username|Password)|Authentication failed|Permission denied|error: 40[13]/i,
    'it needs a login that Git does not have',
  ],
  [/Host key verification failed/, 'SSH does not know its host key'],
  [/certificate (verif|problem)|SSL: .*certificate/i, 'Git does not trust its certificate'],
  [/not our ref|couldn't find remote ref|unadvertised object/, 'it has no such revision'],
  [/not found|not appear to be a git repository/i, 'there is no such repository'],
  [/Could not resolve/i, 'the host name is unknown'],
  [/Failed to connect|Connection refused|timed out|too slow/i, 'the server does not answer'],
];

const SCP_LIKE = /^((?:[\w.-]+@)?\w[\w.-]+):(?!\/\/|:)\/?([\w.~/-]+)$/;

/** What to give Git, and the URL that it means. Both must name the same host to Git's parser and to ours. */
export function remoteOf(address: string): { remote: string; url: URL } {
  const url = URL.parse(address.replace(SCP_LIKE, 'ssh://$1/$2'));
  if (url && /^https?:$/.test(url.protocol)) return { remote: url.href, url };
  const isPlain =
    SCP_LIKE.test(address) || /^(ssh|git):\/\/([\w.-]+@)?(\w[\w.-]*|\[[\da-f:]+\])(:\d+)?\/[\w.~/-]+$/.test(address);
  if (url && isPlain) return { remote: address, url };
  throw new RequestError('it is no https, http, ssh or git URL, and local files are never fetched');
}

const packsIn = (bare: string): string[] =>
  readdirSync(join(bare, 'objects/pack')).map((name) => join(bare, 'objects/pack', name));

export async function newBareRepository({ runner }: Client, commit = ''): Promise<string> {
  const bare = runner.newFolder();
  await git(
    ['init', '--bare', '--quiet', '--template=', `--object-format=${commit.length === 64 ? 'sha256' : 'sha1'}`],
    bare,
    runner,
  );
  return bare;
}

async function run(
  argsFor: (remote: string) => string[],
  address: string,
  bare: string,
  client: Client,
): Promise<string> {
  const { remote, url } = remoteOf(address);
  client.guard.check(url);
  await client.guard.checkAddresses(url);
  // Git has no limit on what it takes from a server.
  const stop = new AbortController();
  const watch = setInterval(() => {
    if (sumOf(packsIn(bare), (file) => statsOf(file)?.size ?? 0) > FETCH_LIMITS.unpackedBytes)
      stop.abort(new RenderFailure(`it is larger than the limit of ${inMebibytes(FETCH_LIMITS.unpackedBytes)}`));
  }, 250);
  try {
    const options = { cwd: bare, isOnline: true, signal: stop.signal };
    return await client.runner.run([['git', `--git-dir=${bare}`, ...SETTINGS, ...argsFor(remote)]], options);
  } finally {
    clearInterval(watch);
  }
}

/** Follows a redirect with our own client, which asks the guard at each step. */
async function movedTo(address: string, client: Client): Promise<string> {
  const { url } = await client.request(
    client.urlOf(`${address.replace(/\/+$/, '')}/info/refs?service=git-upload-pack`),
    {},
  );
  return url.origin + url.pathname.replace(/\/info\/refs$/, '');
}

/** Runs a command that takes a remote, in a bare repository of ours. */
export async function askRemote(
  argsFor: (remote: string) => string[],
  address: string,
  bare: string,
  client: Client,
): Promise<string> {
  try {
    return await run(argsFor, address, bare, client).catch(async (error: unknown) => {
      if (!(error instanceof RenderFailure && /error: 30\d/.test(error.details ?? ''))) throw error;
      return run(argsFor, await client.once(`moved ${address}`, () => movedTo(address, client)), bare, client);
    });
  } catch (error) {
    const { message, details } = asRenderFailure(error);
    throw new RenderFailure(FAULTS.find(([words]) => words.test(details ?? ''))?.[1] ?? message, { details });
  }
}
