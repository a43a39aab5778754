// Whom to trust, and which certificate to show. The client library trusts no intermediate CA, and drops the
// cluster's settings when the context has no user.
import { X509Certificate } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { isIP } from 'node:net';
import { delimiter, join } from 'node:path';
import { checkServerIdentity, createSecureContext, rootCertificates, type ConnectionOptions } from 'node:tls';
import { messageOf, UsageError } from '../../support/errors.ts';
import { readText } from '../../support/read-text.ts';
import { quoted } from '../../support/text.ts';
import type { ClusterTarget } from './kubeconfig.ts';

type Cluster = ClusterTarget['cluster'];

export interface ClientCertificate {
  cert?: Buffer | string;
  key?: Buffer | string;
}

const SYSTEM_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];

/** A kubeconfig gives each certificate and key as base64 or as a path. */
export function pemOf(data: string | undefined, file: string | undefined, role: string): Buffer | undefined {
  if (data) return Buffer.from(data, 'base64');
  return file ? Buffer.from(readText(file, role)) : undefined;
}

export const authorityOf = ({ caData, caFile }: Cluster): Buffer | undefined =>
  pemOf(caData, caFile, 'the certificate authority');

const authoritySource = ({ name, caData, caFile }: Cluster): string =>
  caData ? `the certificate-authority-data of the cluster ${quoted(name)}` : (caFile ?? "this system's authorities");

function filesIn(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder).map((name) => join(folder, name));
}

/** kubectl and Docker trust what the system does. Node alone would trust only its own list. */
export function systemAuthorities(): string[] {
  const { SSL_CERT_FILE = SYSTEM_BUNDLES.find(existsSync), SSL_CERT_DIR = '', NODE_EXTRA_CA_CERTS } = process.env;
  const files = [SSL_CERT_FILE, NODE_EXTRA_CA_CERTS, ...SSL_CERT_DIR.split(delimiter).flatMap(filesIn)];
  const texts = files.flatMap((file) => {
    try {
      return file ? [readFileSync(file, 'utf8')] : [];
    } catch {
      // As in kubectl, what cannot be read adds no trust. Such folders often hold private keys too.
      return [];
    }
  });
  return [...rootCertificates, ...texts];
}

export type ProxyTrust = Pick<ConnectionOptions, 'ca' | 'rejectUnauthorized' | 'allowPartialTrustChain'>;

/** kubectl holds an HTTPS proxy to the cluster's settings. */
export const proxyTrustOf = (cluster: Cluster): ProxyTrust =>
  cluster.skipTLSVerify
    ? { rejectUnauthorized: false }
    : { ca: [...systemAuthorities(), authorityOf(cluster) ?? []].flat(), allowPartialTrustChain: true };

function trustedBy(cluster: Cluster): (Buffer | string)[] {
  const authority = authorityOf(cluster);
  if (!authority) return systemAuthorities();
  try {
    new X509Certificate(authority);
  } catch {
    throw new UsageError(`There is no PEM certificate in ${authoritySource(cluster)}. Fetch the kubeconfig again.`);
  }
  return [authority];
}

export function tlsOptions(
  cluster: Cluster,
  host: string,
  { cert, key }: ClientCertificate,
): Pick<ConnectionOptions, 'secureContext' | 'cert' | 'rejectUnauthorized' | 'servername' | 'checkServerIdentity'> {
  const ca = cluster.skipTLSVerify ? undefined : trustedBy(cluster);
  const name = cluster.tlsServerName || host;
  try {
    if (Boolean(cert) !== Boolean(key)) throw new Error('one of the two is missing');
    return {
      secureContext: createSecureContext({ ca, cert, key, allowPartialTrustChain: true }),
      // The agent pools by this, so a renewed certificate gets new connections.
      cert,
      rejectUnauthorized: !cluster.skipTLSVerify,
      servername: isIP(name) ? '' : name,
      checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate),
    };
  } catch (error) {
    throw new UsageError(`The client certificate and key cannot be used (${messageOf(error)}). Log in again.`);
  }
}

/** Cause and way out, if this error of a request is one of TLS. Trying again does not fix those. */
export function tlsFault(error: NodeJS.ErrnoException, cluster: Cluster): string | undefined {
  const { code = '', message } = error;
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return `its certificate is for another name (${message}). Fix "server" or "tls-server-name" in the kubeconfig.`;
  if (/^ERR_SSL_.*_ALERT_.*(CERTIFICATE|UNKNOWN_CA)/.test(code))
    return 'it refused the connection for want of a valid client certificate. Log in again.';
  if (/CERT|UNABLE_TO_VERIFY|INVALID_(CA|PURPOSE)/.test(code))
    return `its certificate could not be verified against ${authoritySource(cluster)} (${message}). Give the kubeconfig the cluster's present certificate-authority.`;
  if (code === 'EPROTO' && /wrong version number|packet length too long/.test(message))
    return 'it does not speak TLS. Check the scheme and port of "server" in the kubeconfig.';
  return undefined;
}
