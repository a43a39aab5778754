// Writes to a test control plane. The product itself has no code that can write.
import https from 'node:https';
import { text } from 'node:stream/consumers';

export type AdminClient = <Body = unknown>(
  method: string,
  path: string,
  body?: object,
) => Promise<{ code: number; body: Body }>;

/** A patch that names its field manager is a server-side apply. */
const patchTypeOf = (path: string): string =>
  path.includes('fieldManager=') ? 'application/apply-patch+yaml' : 'application/merge-patch+json';

export function adminClient(server: string, ca: Buffer, token: string): AdminClient {
  const agent = new https.Agent({ keepAlive: true, ca });
  return (method, path, body) =>
    new Promise((resolve, reject) => {
      const headers = {
        authorization: `Bearer ${token}`,
        'content-type': method === 'PATCH' ? patchTypeOf(path) : 'application/json',
      };
      const request = https.request(server + path, { method, agent, headers }, (response) => {
        const isJson = response.headers['content-type']?.startsWith('application/json');
        text(response).then(
          (answer) => resolve({ code: response.statusCode ?? 0, body: isJson ? JSON.parse(answer) : answer }),
          reject,
        );
      });
      request.on('error', reject).end(body && JSON.stringify(body));
    });
}
