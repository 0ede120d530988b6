// Who may use a server that the command has started: the holder of its token, or whoever the team's app names.
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import { HttpError } from '../../web/server/http.ts';
import { usageError } from '../cli/command.ts';
import { complain } from '../cli/terminal.ts';

const AUTH_MS = 10_000;
const TOKEN = /^[\w-]{16,256}$/;

/** The one user of a server that has a token. The threads are theirs whatever the token is. */
export const LOCAL_USER = 'local';

export interface Access {
  token?: string;
  /** Nothing if nobody is signed in. */
  ownerOf(request: Request): Promise<string | undefined>;
}

const digest = (text: string) => createHash('sha256').update(text).digest();

export const isSameSecret = (given: string | null | undefined, secret: string) =>
  timingSafeEqual(digest(given ?? ''), digest(secret));

export function tokenAccess(): Access {
  const token = process.env.RUNGLASS_TOKEN || randomBytes(24).toString('hex');
  if (!TOKEN.test(token))
    throw usageError('RUNGLASS_TOKEN must have 16 to 256 letters, digits, dashes or underscores.');
  return {
    token,
    async ownerOf({ headers }) {
      const given = /^Bearer +(\S+)$/i.exec(headers.get('authorization') ?? '')?.[1];
      return isSameSecret(given, token) ? LOCAL_USER : undefined;
    },
  };
}

/** Asks `url` about each request, with that request's cookies and `Authorization` and nothing else of it. */
export function appAccess(url: URL): Access {
  function fault(reason: string): HttpError {
    complain(`runglass: --auth ${url.origin}${url.pathname} ${reason}.`);
    return new HttpError(503, 'auth_failed', 'The gateway could not find out who is signed in.');
  }
  return {
    async ownerOf(request) {
      const headers = [...request.headers].filter(([name]) => name === 'cookie' || name === 'authorization');
      const response = await fetch(url, {
        headers: [...headers, ['accept', 'application/json']],
        redirect: 'manual',
        signal: AbortSignal.timeout(AUTH_MS),
      }).catch((error) => {
        throw fault(`cannot be reached: ${error.cause?.message ?? error.message}`);
      });
      const { status, ok } = response;
      const body = await response.json().catch(() => undefined);
      if (status === 401 || status === 403 || (status >= 300 && status < 400)) return undefined;
      if (!ok) throw fault(`answered ${status}`);
      if (body === undefined) throw fault('did not answer with JSON, such as {"id": "user-42"}');
      const id = body?.id ?? body?.sub ?? body?.user?.id;
      // A larger number may have been rounded to another user's.
      return (typeof id === 'string' && id) || (Number.isSafeInteger(id) ? String(id) : undefined);
    },
  };
}

export const isLoopback = (host: string) =>
  host === 'localhost' || host === '::1' || (isIP(host) === 4 && host.startsWith('127.'));

/**
 * Throws unless the request names this server and comes from no other site. Another site's name may resolve to this
 * machine, and then only `Host` gives it away. No site can make an IP address its own in that way.
 */
export function checkAddress({ headers }: Request, origins: URL[], isLocal: boolean): void {
  const host = headers.get('host') ?? '';
  const name = host.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1');
  const isOwn = isLoopback(name) || (!isLocal && isIP(name) !== 0);
  if (!isOwn && !origins.some((origin) => origin.host === host)) {
    throw new HttpError(403, 'wrong_host', 'This server does not go by that name. A gateway takes more with --origin.');
  }
  const origin = headers.get('origin');
  if (origin === null || (isOwn && origin === `http://${host}`) || origins.some((each) => each.origin === origin))
    return;
  throw new HttpError(
    403,
    'wrong_origin',
    'This server does not answer that page. A gateway takes more with --origin.',
  );
}
