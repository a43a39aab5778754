// Servers on loopback that stand between the command and a test control plane. They reach nothing else.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { text } from 'node:stream/consumers';

/** Listens until `close`, which also cuts every connection. */
export async function serve(server, host = '127.0.0.1') {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, host), 'listening');
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { address: `${net.isIPv6(host) ? `[${host}]` : host}:${server.address().port}`, sockets, close };
}

export const reply = (response, status, body = {}, headers = {}) =>
  void response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));

/**
 * A plain HTTP front that logs in as the administrator and records each request. `intercept` may answer in the
 * server's place; `forward` gets it the real answer, and `pass` sends that on.
 */
export async function faultProxy(plane, intercept = ({ pass }) => pass()) {
  const agent = new https.Agent({ keepAlive: true, ca: readFileSync(plane.caFile) });
  const requests = [];
  const attempts = new Map();
  const server = http.createServer(async (request, response) => {
    const url = new URL(request.url, plane.server);
    requests.push({ method: request.method, path: url.pathname, headers: request.headers });
    const forward = async (headers = {}) => {
      const { accept = '*/*' } = request.headers;
      const options = { agent, headers: { accept, authorization: `Bearer ${plane.token}`, ...headers } };
      const [answer] = await once(https.get(plane.server + url.pathname + url.search, options), 'response');
      return { status: answer.statusCode, type: answer.headers['content-type'], body: await text(answer) };
    };
    const pass = (headers) =>
      forward(headers).then(({ status, type, body }) => reply(response, status, body, { 'content-type': type }));
    const attempt = (attempts.get(url.pathname) ?? 0) + 1;
    attempts.set(url.pathname, attempt);
    await intercept({ url, attempt, request, response, forward, pass });
  });
  const { address, sockets, close } = await serve(server);
  return { server: `http://${address}`, requests, sockets, close };
}

function splice(client, plane, greeting) {
  const upstream = net.connect(new URL(plane.server).port, '127.0.0.1', () => client.write(greeting));
  upstream.on('error', () => {});
  client
    .on('close', () => upstream.destroy())
    .pipe(upstream)
    .pipe(client);
}

/** An HTTP proxy that tunnels to the control plane whatever host is asked for. With `tls` it speaks HTTPS. */
export async function tunnelProxy(plane, { tls, host } = {}) {
  const tunnels = [];
  const server = (tls ? https.createServer(tls) : http.createServer()).on('connect', (request, client) => {
    tunnels.push({ to: request.url, login: request.headers['proxy-authorization'] });
    splice(client, plane, 'HTTP/1.1 200 OK\r\n\r\n');
  });
  return { ...(await serve(server, host)), tunnels };
}

/** The same, speaking SOCKS5. */
export async function socksProxy(plane) {
  const tunnels = [];
  const server = net.createServer((client) =>
    client.once('data', () => {
      client.write(Buffer.from([5, 0]));
      client.once('data', (request) => {
        tunnels.push({ to: request.subarray(5, -2).toString() });
        splice(client, plane, Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      });
    }),
  );
  return { ...(await serve(server)), tunnels };
}
