// Answers a registry's challenge. A login goes to that registry and to the token service that it names, and nowhere else.
import { parseObject, RequestError } from '../cluster/request-error.ts';
import { type Endpoint, onwardUrl } from './endpoint.ts';
import type { Login } from './logins.ts';
import type { HttpRequest } from './transport.ts';

const isHeaderSafe = (token: unknown): token is string => typeof token === 'string' && /^[!-~]+$/.test(token);

function tokenRequest(url: URL, query: Record<string, string>, { basic, identityToken }: Login): HttpRequest {
  if (identityToken) {
    const form = { ...query, grant_type: 'refresh_token', refresh_token: identityToken, client_id: 'kube-certify' };
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    return { method: 'POST', url, headers, body: new URLSearchParams(form).toString() };
  }
  const withQuery = new URL(url);
  for (const [name, value] of Object.entries(query)) withQuery.searchParams.set(name, value);
  return { method: 'GET', url: withQuery, headers: basic ? { authorization: `Basic ${basic}` } : {} };
}

/** The Authorization header with which to pull from a repository, or nothing if none can be had. */
export async function authorizationFor(
  challenge: string,
  repository: string,
  login: Login,
  endpoint: Endpoint,
): Promise<string | undefined> {
  const bearer = /(?:^|,)\s*bearer\s(.*)/i.exec(challenge)?.[1];
  if (bearer === undefined) return /^basic\b/i.test(challenge) && login.basic ? `Basic ${login.basic}` : undefined;
  if (isHeaderSafe(login.registryToken)) return `Bearer ${login.registryToken}`;

  const parameter = (name: string): string | undefined =>
    new RegExp(`(?:^|[,\\s])${name}=(?:"([^"]*)"|([^\\s,]*))`, 'i').exec(bearer)?.slice(1).join('');
  const [realm, service] = [parameter('realm'), parameter('service')];
  if (!realm) throw new RequestError('it asks for a token and names no token service');
  const url = onwardUrl(realm, endpoint.url, endpoint.url);
  const query = { ...(service && { service }), scope: `repository:${repository}:pull` };

  // A login that has run out must not stand in the way of a public image.
  for (const tried of login.basic || login.identityToken ? [login, {}] : [{}]) {
    const { status, body } = await endpoint.send(tokenRequest(url, query, tried));
    if (status !== 200) continue;
    const answer = parseObject(body.toString());
    const token = [answer?.token, answer?.access_token].find(isHeaderSafe);
    if (!token) throw new RequestError('its token service gave no token');
    return `Bearer ${token}`;
  }
  return undefined;
}
