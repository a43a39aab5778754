// The only code that talks to a cluster. It can send nothing but GET.
import { setMaxListeners } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { constants, gunzipSync, type ZlibOptions } from 'node:zlib';
import { LIMITS } from '../../support/limits.ts';
import type { Connection, Session } from './connection.ts';
import { withoutManagedFields } from './managed-fields.ts';
import { parseObject, refusal, RequestError, unanswered } from './request-error.ts';

export const VERSION_PATH = '/version';

const LONGEST_BACKOFF = 1600;

// A page fits into one chunk, and so is not copied.
const WHOLE: ZlibOptions = { chunkSize: 2 ** 22, maxOutputLength: LIMITS.fileBytes };
const CUT_SHORT: ZlibOptions = { finishFlush: constants.Z_SYNC_FLUSH };
const OPENING_BYTES = 1024;

/** Gets the first part of an answer's text, while the server still writes the rest. */
type OnOpening = (opening: string) => void;

interface ServerReply {
  response: IncomingMessage;
  body: string;
}

async function bodyOf(response: IncomingMessage, onOpening?: OnOpening): Promise<string> {
  const textOf = (bytes: Buffer, unpacking: ZlibOptions): string =>
    (response.headers['content-encoding'] === 'gzip' ? gunzipSync(bytes, unpacking) : bytes).toString();
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if (size >= OPENING_BYTES) continue;
    size += chunk.length;
    if (size >= OPENING_BYTES) onOpening?.(textOf(Buffer.concat(chunks, OPENING_BYTES), CUT_SHORT));
  }
  return textOf(Buffer.concat(chunks), WHOLE);
}

function send(
  { options }: Session,
  path: string,
  accept: string,
  timeout: number,
  onOpening?: OnOpening,
): Promise<ServerReply> {
  return new Promise((resolve, reject) => {
    const request = (options.protocol === 'https:' ? https : http).get(
      { ...options, path: options.path + path, headers: { ...options.headers, accept, 'accept-encoding': 'gzip' } },
      (response) => bodyOf(response, onOpening).then((body) => resolve({ response, body }), reject),
    );
    const deadline = setTimeout(() => {
      reject(new RequestError(`no complete answer within ${timeout / 1000} s`, { attempts: 2 }));
      request.destroy();
    }, timeout);
    request.on('error', reject).on('close', () => clearTimeout(deadline));
  });
}

export class ApiClient {
  private readonly closing = new AbortController();
  /** Set once the server as a whole fails, so that the remaining lists do not each wait for it. */
  private outage?: RequestError;

  constructor(readonly connection: Connection) {
    setMaxListeners(0, this.closing.signal);
  }

  /**
   * Retries what may pass. Throws a RequestError, or a UsageError if the login or a certificate is refused.
   * `firstTry` is the same request, if `tryOnce` has already sent it.
   */
  async get<Body>(path: string, accept?: string, firstTry = this.tryOnce(path, accept)): Promise<Body> {
    for (let attempt = 1; ; attempt++) {
      try {
        const text = await (attempt === 1 ? firstTry : this.tryOnce(path, accept));
        const parsed = parseObject(withoutManagedFields(text));
        if (!parsed) throw new RequestError('the answer is not a JSON object', { attempts: 2 });
        return parsed as Body;
      } catch (error) {
        if (!(error instanceof RequestError)) throw error;
        if (attempt >= error.attempts) {
          if (attempt > 1 && path !== VERSION_PATH) await this.probe();
          throw error;
        }
        await sleep(error.retryAfter ?? Math.min(100 * 2 ** attempt, LONGEST_BACKOFF), undefined, {
          signal: this.closing.signal,
        });
      }
    }
  }

  /** Ends every request and wait. */
  close(): void {
    this.closing.abort();
    this.connection.close();
  }

  private async probe(): Promise<void> {
    await this.get(VERSION_PATH).catch((error: unknown) => {
      if (!(error instanceof RequestError)) throw error;
      this.outage ??= new RequestError(`the server stopped answering: ${error.message}`);
    });
  }

  /** The text of one answer, with no retry. */
  async tryOnce(path: string, accept = 'application/json', onOpening?: OnOpening): Promise<string> {
    if (this.outage) throw this.outage;
    const { connection } = this;
    this.closing.signal.throwIfAborted();
    const session = await connection.session();
    const { response, body } = await send(session, path, accept, connection.timeouts.request, onOpening).catch(
      (error) => {
        throw error instanceof RequestError ? error : (connection.tlsFailure(error) ?? unanswered(error));
      },
    );
    if (response.statusCode === 401) {
      if (!session.wasAccepted) throw connection.failure('the login failed (HTTP 401). Renew the credentials.');
      session.expires = 0;
      return this.tryOnce(path, accept, onOpening);
    }
    if (response.statusCode !== 200) throw refusal(response, body, session);
    session.wasAccepted = true;
    return body;
  }
}
