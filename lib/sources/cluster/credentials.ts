// Turns a kubeconfig's user into what a request carries.
import { UsageError } from '../../support/errors.ts';
import { readText } from '../../support/read-text.ts';
import { quoted } from '../../support/text.ts';
import { runPlugin } from './exec-plugin.ts';
import type { ClusterTarget } from './kubeconfig.ts';
import { type ClientCertificate, pemOf } from './tls.ts';

// The kubelet replaces a pod's token well before it expires.
const TOKEN_FILE_LIFETIME = 60_000;

export interface Credentials extends ClientCertificate {
  authorization?: string;
  /** When to get new ones, in milliseconds since 1970. */
  expires?: number;
}

function bearer(given?: string | null): string | undefined {
  const token = given?.trim();
  if (token && /[^ -~]/.test(token))
    throw new UsageError('The token has a line break or another stray character in it. Log in again.');
  return token ? `Bearer ${token}` : undefined;
}

/** As in kubectl, a token beside the file serves while the file is missing, unreadable or empty. */
function tokenFromFile(file: string, spare: string | undefined): string | undefined {
  try {
    return readText(file, 'the token file').trim() || spare;
  } catch (error) {
    if (spare) return spare;
    throw error;
  }
}

async function fromAuthProvider({ name, authProvider }: ClusterTarget['user']): Promise<string> {
  if (authProvider.name !== 'oidc') {
    throw new UsageError(
      `The user ${quoted(name)} logs in with the auth-provider ${quoted(authProvider.name)}, which kubectl no longer has either. Fetch the kubeconfig again to get its exec plugin.`,
    );
  }
  const { OpenIDConnectAuth } = await import('@kubernetes/client-node/dist/oidc_auth.js');
  // Without the refresh token: many providers replace it when it is used, which would leave the kubeconfig's dead.
  const user = { name, authProvider: { config: { 'id-token': authProvider.config?.['id-token'] } } };
  const headers: { Authorization?: string } = {};
  await new OpenIDConnectAuth().applyAuthentication(user, { headers }).catch(() => {});
  if (headers.Authorization) return headers.Authorization;
  throw new UsageError(`The user ${quoted(name)} has no valid id-token. Run any kubectl command to renew it.`);
}

export async function credentialsOf({ user, cluster }: ClusterTarget, pluginTimeout: number): Promise<Credentials> {
  const certificate = {
    cert: pemOf(user.certData, user.certFile, 'the client certificate'),
    key: pemOf(user.keyData, user.keyFile, 'the client key'),
  };
  if (user.tokenFile) {
    const authorization = bearer(tokenFromFile(user.tokenFile, user.token));
    return { ...certificate, authorization, expires: Date.now() + TOKEN_FILE_LIFETIME };
  }
  if (user.token) return { ...certificate, authorization: bearer(user.token) };
  if (user.username) {
    const pair = Buffer.from(`${user.username}:${user.password ?? ''}`);
    return { ...certificate, authorization: `Basic ${pair.toString('base64')}` };
  }
  if (user.authProvider) return { ...certificate, authorization: await fromAuthProvider(user) };
  if (!user.exec || certificate.cert) return certificate;

  const status = await runPlugin(user.exec, cluster, pluginTimeout);
  const expires = Date.parse(status.expirationTimestamp ?? '');
  return {
    authorization: bearer(status.token),
    cert: status.clientCertificateData ?? undefined,
    key: status.clientKeyData ?? undefined,
    // A time that has passed already, by a skewed clock, would start the plugin for every request.
    expires: expires > Date.now() ? expires : undefined,
  };
}
