// The logins that `helm repo add` and `helm registry login` have stored.
import { homedir, platform } from 'node:os';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import { causeOf } from '../../../support/errors.ts';
import { valueAt } from '../../../support/field-path.ts';
import { readText } from '../../../support/read-text.ts';
import { RequestError } from '../../cluster/request-error.ts';
import { systemAuthorities } from '../../cluster/tls.ts';
import { basicOf } from '../../registry/logins.ts';
import type { HttpRequest } from '../../registry/transport.ts';
import { listAt, SourceFiles, textAt } from '../source-files.ts';

export type RepositoryAccess = Pick<HttpRequest, 'headers' | 'tls'>;

function helmFolder(): string {
  const { HELM_CONFIG_HOME, XDG_CONFIG_HOME, APPDATA } = process.env;
  const usual = { darwin: join(homedir(), 'Library/Preferences'), win32: APPDATA }[platform() as string];
  return HELM_CONFIG_HOME || join(XDG_CONFIG_HOME || usual || join(homedir(), '.config'), 'helm');
}

export const helmRegistryLogins = (): string =>
  process.env.HELM_REGISTRY_CONFIG || join(helmFolder(), 'registry/config.json');

/** The entries of `helm repo list`. */
export const helmRepositories = (): unknown[] =>
  listAt(
    new SourceFiles().value(process.env.HELM_REPOSITORY_CONFIG || join(helmFolder(), 'repositories.yaml')),
    'repositories',
  );

function trustOf(entry: unknown): RepositoryAccess['tls'] {
  try {
    const [ca, cert, key] = ['caFile', 'certFile', 'keyFile'].map((name) => {
      const file = textAt(entry, name);
      return file && readText(file, 'the certificate file');
    });
    const files = { ca: ca || systemAuthorities(), cert, key, allowPartialTrustChain: true };
    return {
      ...((ca || cert) && { secureContext: createSecureContext(files) }),
      rejectUnauthorized: valueAt(entry, 'insecure_skip_tls_verify') !== true,
    };
  } catch (error) {
    throw new RequestError(
      `the certificates that Helm has for it cannot be used: ${causeOf(error).replace(/\.$/, '')}`,
    );
  }
}

/** How to ask for `file` of a repository. As in Helm, another host gets the login only by --pass-credentials. */
export function helmAccess(repository: URL, file: URL): RepositoryAccess | undefined {
  const bare = (address = ''): string | undefined => URL.parse(address)?.href.replace(/\/+$/, '');
  const entry = helmRepositories().find((each) => bare(textAt(each, 'url')) === bare(repository.href));
  if (!entry || (file.origin !== repository.origin && valueAt(entry, 'pass_credentials_all') !== true))
    return undefined;
  const user = textAt(entry, 'username');
  return {
    ...(user && { headers: { authorization: `Basic ${basicOf(user, textAt(entry, 'password'))}` } }),
    ...(file.origin === repository.origin && { tls: trustOf(entry) }),
  };
}
